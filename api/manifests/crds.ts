import { z } from 'zod';
import type { Definition } from '../kind.js';
import { LABEL, MANAGED_BY_WINDLASS } from '../labels.js';
import { type KubeObject, resource, trueCondition } from '../objects.js';
import { UNOBSERVED } from '../schema.js';
import { type Manifest, manifest } from './manifest.js';

export type Crd = KubeObject & { status?: { conditions?: { type: string; status: string }[] | null } };

export const crds = resource<Crd>('apiextensions.k8s.io/v1', 'CustomResourceDefinition');

export function crdName({ plural, group }: Definition): string {
  return `${plural}.${group}`;
}

/** Another operator's CRD for the same kind would prune the status fields that hold our progress. */
export function isOurCrd({ metadata }: Crd): boolean {
  return metadata.labels?.[LABEL.crd] === 'true';
}

export function crdFor(kind: Definition): Manifest {
  const version = {
    name: kind.version,
    served: true,
    storage: true,
    subresources: kind.status && { status: {} },
    additionalPrinterColumns: columnsOf(kind),
    selectableFields: kind.crd?.selectableFields,
    schema: {
      openAPIV3Schema: {
        type: 'object',
        description: kind.description,
        required: ['spec'],
        properties: {
          spec: structuralSchema(kind.spec),
          // kstatus takes an object without a status for finished. This default says that it has not been seen yet.
          status: kind.status && { ...structuralSchema(kind.status), default: { observedGeneration: UNOBSERVED } },
        },
      },
    },
  };
  const labels = { ...kind.crd?.labels, ...MANAGED_BY_WINDLASS, [LABEL.crd]: 'true' };
  return manifest(
    crds,
    { name: crdName(kind), labels },
    {
      spec: {
        group: kind.group,
        scope: kind.scope,
        names: {
          kind: kind.kind,
          listKind: `${kind.kind}List`,
          plural: kind.plural,
          singular: kind.kind.toLowerCase(),
          shortNames: kind.crd?.shortNames,
          categories: ['windlass', ...(kind.crd?.categories ?? [])],
        },
        versions: [version],
      },
    },
  );
}

function columnsOf({ crd, status }: Definition): object[] {
  const own = [...(crd?.columns ?? []), { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' }];
  if (!status) return own;
  const ready = '.status.conditions[?(@.type=="Ready")]';
  return [
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Ready', type: 'string', jsonPath: `${ready}.status` },
    ...own,
    { name: 'Message', type: 'string', jsonPath: `${ready}.message` },
    { name: 'Owner', type: 'string', jsonPath: '.metadata.ownerReferences[0].name', priority: 1 },
    { name: 'Workflow', type: 'string', jsonPath: '.status.workflow.id', priority: 1 },
  ];
}

/** The subset of OpenAPI that a CRD accepts. */
function structuralSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    override: ({ jsonSchema: node }) => {
      if (JSON.stringify(node.additionalProperties) === '{}') {
        delete node.additionalProperties;
        node['x-kubernetes-preserve-unknown-fields'] = true;
      }
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
    },
  });
}

export function isEstablished(crd: Crd | undefined): boolean {
  return trueCondition(crd, 'Established') !== undefined;
}
