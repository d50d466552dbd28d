// A component as a Deployment.
import { internalUrl, SYSTEM_ANNOTATION, SYSTEM_LABEL, TOKEN_KEY, tokenSecretName } from '../../api/gateway.js';
import { labelValue } from '../../api/names.js';
import { deployments, type DeploymentSpec, type EnvVar } from '../../api/objects.js';
import type { System } from '../../api/system.js';
import type { Desired } from '../inventory.js';
import { essenceOf, type Use } from './components.js';

export const RESERVED_VARIABLES = ['WINDLASS_TOKEN', 'WINDLASS_GATEWAY'];

/** A pod that is told to stop serves on for this long, in which the gateways hear of it. */
const LINGER_SECONDS = 3;

export function systemLabels({ metadata }: System): Record<string, string> {
  return { [SYSTEM_LABEL.system]: labelValue(metadata.name) };
}

/** They come first, so that the component's own can refer to them. */
function givenVariables({ metadata, status }: System, { name, component }: Use): EnvVar[] {
  const gateway = internalUrl(status?.settings?.gatewayInternalUrl ?? '', metadata, '$(WINDLASS_TOKEN)');
  return [
    { name: 'PORT', value: String(component.port) },
    { name: 'POD_IP', valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'status.podIP' } } },
    { name: 'WINDLASS_COMPONENT', value: name },
    { name: 'WINDLASS_TOKEN', valueFrom: { secretKeyRef: { name: tokenSecretName(metadata.name), key: TOKEN_KEY } } },
    { name: 'WINDLASS_GATEWAY', value: gateway },
  ].filter((given) => !component.env?.some((own) => own.name === given.name));
}

/** Nothing in it names a version, so that no version restarts the pods that it shares. */
export function deploymentFor(system: System, use: Use): Desired {
  const { port, env, volumes, imagePullSecrets, serviceAccountName, nodeSelector, tolerations, ...own } = essenceOf(
    use.component,
  );
  const matchLabels = { [SYSTEM_LABEL.deployment]: use.deployment };
  const labels = { ...systemLabels(system), [SYSTEM_LABEL.component]: use.name, ...matchLabels };
  const container = {
    name: use.name,
    readinessProbe: { tcpSocket: { port }, periodSeconds: 2 },
    ...own,
    ports: [{ name: 'http', containerPort: port, protocol: 'TCP' }],
    env: [...givenVariables(system, use), ...(env ?? [])],
    lifecycle: { preStop: { sleep: { seconds: LINGER_SECONDS } } },
  };
  const annotations = { [SYSTEM_ANNOTATION.token]: system.status?.tokenDigests?.[0]?.slice(0, 16) ?? '' };
  const spec: DeploymentSpec = {
    replicas: use.component.replicas,
    selector: { matchLabels },
    strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0 } },
    template: {
      metadata: { labels, annotations },
      spec: { containers: [container], volumes, imagePullSecrets, serviceAccountName, nodeSelector, tolerations },
    },
  };
  const metadata = { namespace: system.metadata.namespace, name: use.deployment, labels };
  return { resource: deployments, asksAtLeast: true, manifest: { metadata, spec } };
}

/** Rewrites a refusal of the Deployment, which has the component's field for its root, to point into the component. */
export function inTermsOfComponent(message: string, system: System, use: Use): string {
  const given = givenVariables(system, use).length;
  return message
    .replace(/\.template\.spec(\.containers(\[0\])?)?(?=\.)/g, '')
    .replace(/(?<=\.env\[)\d+/g, (index) => String(Number(index) - given));
}
