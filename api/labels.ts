// Every label, annotation and finalizer that Windlass reads or writes.

export const LABEL = {
  managedBy: 'app.kubernetes.io/managed-by',
  /** On our CRDs. Tools such as Helm overwrite the label above. */
  crd: 'windlass.dev/crd',
  /** On what Windlass makes for an object, in place of an ownerReference, which would let the garbage collector in. */
  ownerKind: 'windlass.dev/owner-kind',
  owner: 'windlass.dev/owner',
  role: 'windlass.dev/role',
  /** On an environment's Operation: a digest that stands for its Requirement, and the name of its Blueprint. */
  requirement: 'windlass.dev/requirement',
  blueprint: 'windlass.dev/blueprint',
  /** On the members of a pool, as the original operator has it. */
  cacheKey: 'operation-cache-controller.azure.github.com/cache-key',
  /** `off` on a namespace lets it be deleted while something in it owes a teardown. */
  guard: 'windlass.dev/guard',
  /** Kubernetes puts this one on a Job's pods. */
  jobName: 'batch.kubernetes.io/job-name',
} as const;

export const ANNOTATION = {
  // Set by users.
  retry: 'windlass.dev/retry',
  suspend: 'windlass.dev/suspend',
  abandon: 'windlass.dev/abandon',
  rerun: 'windlass.dev/rerun',
  /** `false` on an object of a manifests step: the step does not wait for it to be ready. */
  wait: 'windlass.dev/wait',
  approve: 'windlass.dev/approve',
  approvedBy: 'windlass.dev/approved-by',
  /** The UID of the first object of this name that ran a Job. Backups keep it, which reveals a restore. */
  provisionedBy: 'windlass.dev/provisioned-by',
  /** The name that it had then, which tells a copy under a new name from a restore. */
  provisionedAs: 'windlass.dev/provisioned-as',
  /** The owner's whole name, which may not fit in a label. */
  ownerName: 'windlass.dev/owner-name',
  stepId: 'windlass.dev/step-id',
  /** On a Job: the user's `ttlSecondsAfterFinished`, withheld until the result is in status. */
  ttl: 'windlass.dev/ttl-seconds',
  /** On a Job that has been queued: its timeout, what is left of that while it waits, and when it was last prompted. */
  timeout: 'windlass.dev/timeout-seconds',
  secondsLeft: 'windlass.dev/seconds-left',
  nudged: 'windlass.dev/nudged-at',
  /** On a pod, so that it can be judged without its Job: its declared containers, and how many pods must succeed. */
  containers: 'windlass.dev/containers',
  initContainers: 'windlass.dev/init-containers',
  completions: 'windlass.dev/completions',
  /** On a Job: its step lasts until the Job itself has ended, and not only its pod. */
  awaitJob: 'windlass.dev/await-job',
  /** On a Deployment: the count that its owner asks for, which an autoscaler's may differ from. */
  replicas: 'windlass.dev/replicas',
  /** On an Operation: its ID, where backups keep it. */
  operationId: 'windlass.dev/operation-id',
  /** On an Operation's AppDeployments: which application it is, and the UID of the Operation that last wrote it. */
  application: 'windlass.dev/application',
  ownerUid: 'windlass.dev/owner-uid',
  /** On the same: why the Operation holds it back. */
  held: 'windlass.dev/held',
  /** On the same: the digest of a difference from its application that is left as it is. */
  accepted: 'windlass.dev/accepted',
  /** On a CRD: the namespace of the chart that installed it, where any other Windlass looks for its Lease. */
  leaseNamespace: 'windlass.dev/lease-namespace',
  /** On the same, while the Operation undoes a change: the digest of the provision that needs no approval. */
  undo: 'windlass.dev/undo',
  /** On the same: why it is removed without teardown. */
  retained: 'windlass.dev/retained-because',
  /** On the same: the names that its application has had, so that a rollback can give one back. */
  formerNames: 'windlass.dev/former-names',
  /** On the same: the UIDs of those with the same teardown that were dropped when it was added. */
  mayReplace: 'windlass.dev/may-replace',
  /** On an environment's Operation: its Requirement as `namespace/name`, and the revision of its Blueprint. */
  requirement: 'windlass.dev/requirement',
  revision: 'windlass.dev/revision',
  /** On the same: the requests, such as a retry, that were last passed on to it. */
  passedOn: 'windlass.dev/passed-on',
  /** On the same, and on what a Cache or a Blueprint keeps: the digest of what was last written to it. */
  written: 'windlass.dev/written',
  /** On a member of a pool: a digest of the versions of the Secrets and ConfigMaps that it was made with. */
  madeWith: 'windlass.dev/made-with',
  /** On a Cache that a Requirement has made: the expireTime that Windlass set last, which tells one set by hand apart. */
  renewedUntil: 'windlass.dev/renewed-until',
  /** On members of a pool, as the original operator has them. */
  cacheMode: 'operation-cache-controller.azure.github.com/cache-mode',
  acquired: 'operation.controller.azure.com/acquired',
  /** On the roster of a concurrency group: who may hold its slots. */
  holders: 'windlass.dev/holders',
  /** On the object of a mutable gate: which revision its result is about. */
  gate: 'windlass.dev/gate',
  /** On a Secret of outputs: keeps the digest in status from being a way to guess the values. */
  salt: 'windlass.dev/salt',
} as const;

export const FINALIZER = {
  /** Holds a resource until it has been torn down. */
  teardown: 'windlass.dev/teardown',
  /** Holds a pod, and so its exit code and termination message, until they are in its owner's status. */
  result: 'windlass.dev/result',
} as const;

export const MANAGED_BY_WINDLASS = { [LABEL.managedBy]: 'windlass' };
