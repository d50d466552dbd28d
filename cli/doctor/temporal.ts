import { randomUUID } from 'node:crypto';
import { type Client, TimeoutFailure, WorkflowFailedError } from '@temporalio/client';
import type { Reach } from '../../api/families.js';
import { LABEL } from '../../api/labels.js';
import { ALL_KINDS, within } from '../../api/kinds.js';
import { bindingLeases } from '../../api/manifests/binding-lease.js';
import { crds } from '../../api/manifests/crds.js';
import { type Lease, leases } from '../../api/objects.js';
import { SEARCH_ATTRIBUTE, TASK_QUEUE } from '../../api/workflows.js';
import { Kube } from '../../platform/kube/client.js';
import type { TemporalSettings } from '../../platform/settings.js';
import { isMissingNamespace, temporalMessage, withDeadline } from '../../platform/temporal.js';
import { WHERE } from '../serve/binding.js';
import { failed, ok, type CheckResult, warning } from './finding.js';

const ANSWER_WITHIN_S = 6;

export async function checkTemporal(temporal: Client, settings: TemporalSettings, kube?: Kube): Promise<CheckResult> {
  const { temporalAddress: address, temporalNamespace: namespace } = settings;
  let id: string | null | undefined;
  try {
    id = (await withDeadline(temporal, () => temporal.workflowService.describeNamespace({ namespace }))).namespaceInfo
      ?.id;
  } catch (error) {
    return isMissingNamespace(error)
      ? failed(
          `${address} has no namespace ${namespace}`,
          `Set TEMPORAL_NAMESPACE, or run \`temporal operator namespace create -n ${namespace}\`.`,
        )
      : failed(
          `${address} does not answer: ${temporalMessage(error)}`,
          'Start Temporal, or set TEMPORAL_ADDRESS to its frontend.',
        );
  }
  const lease = kube && (await readBindingLeases(kube)).find((one) => one && one.spec?.holderIdentity !== id);
  if (!lease) return ok(`Namespace ${namespace} at ${address}`);
  const served = lease.metadata.annotations?.[WHERE];
  return failed(
    `This cluster was last served by another Temporal, the ${served}`,
    'Set TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE to that one, or start Windlass with this one.',
  );
}

/** Whatever the user may not read is left out. */
async function readBindingLeases(kube: Kube): Promise<(Lease | undefined)[]> {
  const ours = await new Kube(kube.transport).list(crds, { labelSelector: LABEL.crd }).catch(() => []);
  return Promise.all(bindingLeases(ours).map((at) => kube.get(leases, at).catch(() => undefined)));
}

/** It runs a query that uses the attributes, since Temporal Cloud does not let clients list them. */
export async function checkSearchAttributes(temporal: Client): Promise<CheckResult> {
  const names = Object.values(SEARCH_ATTRIBUTE);
  const query = names.map((name) => `${name} = 'none'`).join(' AND ');
  try {
    await withDeadline(temporal, () => temporal.workflow.count(query));
    return ok('Runs can be searched by kind, namespace and name');
  } catch (error) {
    if (!/search attribute|column name/i.test(temporalMessage(error))) throw error;
    const create = `for name in ${names.join(' ')}; do temporal operator search-attribute create --name $name --type Keyword; done`;
    return warning('They are not registered, so runs cannot be searched by object', `Run \`${create}\`.`);
  }
}

/** Temporal lists a worker for minutes after it has died, so one is given something to do: a name that nothing has. */
export async function checkWorkers(temporal: Client, reach: Reach): Promise<CheckResult> {
  const name = `doctor-${randomUUID()}`;
  const kinds = within(reach, ALL_KINDS);
  const { apiVersion, kind } = kinds.find(({ scope }) => scope === 'Namespaced') ?? kinds[0] ?? {};
  const began = Date.now();
  try {
    await temporal.workflow.execute('deleteResource', {
      taskQueue: TASK_QUEUE,
      workflowId: name,
      args: [{ apiVersion, kind, namespace: reach.namespaces?.[0], name }],
      workflowExecutionTimeout: ANSWER_WITHIN_S * 1000,
      staticSummary: 'windlass doctor: does a worker answer?',
    });
    return ok(`A worker read the cluster and answered in ${Date.now() - began} ms`);
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) throw error;
    if (!(error.cause instanceof TimeoutFailure)) return ok(`A worker answered: ${error.cause?.message}`);
    return failed(
      `No worker answered within ${ANSWER_WITHIN_S} s`,
      'Start `windlass worker` or `windlass run`. If one is running, its log says what it waits for.',
    );
  }
}
