// The parts of Cartographer's format that do not depend on the owner's kind: templates, steps and their status.
import { z } from 'zod';
import { type DataKind, defineDataKind } from './kind.js';
import type { KubeObject } from './objects.js';
import { rules } from './schema.js';

export const CARTO = { group: 'carto.run', version: 'v1alpha1' };

export const CARTO_LABEL = {
  step: 'carto.run/resource-name',
  /** What the step's label was called in the 2021 dialect. */
  component: 'carto.run/component-name',
  templateKind: 'carto.run/template-kind',
  template: 'carto.run/cluster-template-name',
  lifecycle: 'carto.run/template-lifecycle',
} as const;

/** On a run: the digest of what was rendered, which attempt at that it is, and the retry that it answers. */
export const RUN_ANNOTATION = {
  input: 'windlass.dev/input',
  attempt: 'windlass.dev/attempt',
  retry: 'windlass.dev/answers-retry',
} as const;

export const MOST_STEPS = 64;

export const anyValue = z.unknown().meta({ 'x-kubernetes-preserve-unknown-fields': true });

export function exactlyOne(...fields: string[]): Parameters<typeof rules>[0] {
  const rule = `${fields.map((field) => `(has(self.${field}) ? 1 : 0)`).join(' + ')} == 1`;
  return { rule, message: `must have exactly one of ${fields.join(', ')}` };
}

const name = z.string().min(1);

export const requirement = z.object({
  key: name,
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: z.array(z.string()).optional(),
});
export type Requirement = z.output<typeof requirement>;

const selector = z
  .object({
    matchLabels: z.record(z.string(), z.string()),
    matchExpressions: z.array(requirement),
    matchFields: z.array(requirement),
  })
  .partial();
export type Selector = z.output<typeof selector>;

const healthMatch = z
  .object({
    matchConditions: z.array(z.object({ type: name, status: name })).optional(),
    matchFields: z.array(requirement.extend({ messagePath: z.string().optional() })).optional(),
  })
  .meta(
    rules({
      rule: '(has(self.matchConditions) && size(self.matchConditions) > 0) || (has(self.matchFields) && size(self.matchFields) > 0)',
      message: 'must have a condition or a field to match',
    }),
  );
export type HealthMatch = z.output<typeof healthMatch>;

const templateSpec = z.object({
  template: z.looseObject({}).optional().describe('The object to stamp. Its strings may hold $(path)$ tags.'),
  ytt: z.string().optional().describe('A ytt program that prints the object to stamp.'),
  params: z.array(z.object({ name, default: anyValue })).optional(),
  healthRule: z
    .object({
      alwaysHealthy: z.object({}),
      singleConditionType: name,
      multiMatch: z.object({ healthy: healthMatch, unhealthy: healthMatch }),
    })
    .partial()
    .meta(rules(exactlyOne('alwaysHealthy', 'singleConditionType', 'multiMatch')))
    .optional(),
  lifecycle: z
    .enum(['mutable', 'immutable', 'tekton'])
    .default('mutable')
    .describe('Whether one object is updated, or a new one is made for each input.'),
  retentionPolicy: z
    .object({ maxFailedRuns: z.int().min(1), maxSuccessfulRuns: z.int().min(1) })
    .optional()
    .describe('How many finished runs are kept. By default 10 of each.'),
});

/** Each output of a template kind is read at the path in `spec.<output>Path`. */
export const OUTPUTS = {
  ClusterSourceTemplate: ['url', 'revision'],
  ClusterImageTemplate: ['image'],
  ClusterConfigTemplate: ['config'],
  ClusterTemplate: [],
} as const;

export type TemplateKind = keyof typeof OUTPUTS;
export type OutputName = (typeof OUTPUTS)[TemplateKind][number];

export interface Template extends KubeObject {
  kind: TemplateKind;
  spec: z.output<typeof templateSpec> & Partial<Record<`${OutputName}Path`, string>>;
}

function templateKind(kind: TemplateKind, shortName: string): DataKind<Template> {
  const outputs: readonly string[] = OUTPUTS[kind];
  const paths = outputs.map((output) => [`${output}Path`, name.describe(`The JSONPath of the ${output}.`)] as const);
  const retention = {
    rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'",
    message: 'a retentionPolicy needs the lifecycle immutable or tekton',
  };
  return defineDataKind<Template>({
    ...CARTO,
    kind,
    plural: `${kind.toLowerCase()}s`,
    scope: 'Cluster',
    description: `What a step of a supply chain stamps. It gives later steps ${outputs.join(' and ') || 'nothing'}.`,
    spec: templateSpec.extend(Object.fromEntries(paths)).meta(rules(exactlyOne('template', 'ytt'), retention)),
    crd: { shortNames: [shortName], columns: [{ name: 'Lifecycle', type: 'string', jsonPath: '.spec.lifecycle' }] },
    rights: [],
  });
}

export const TEMPLATE_KINDS: Record<TemplateKind, DataKind<Template>> = {
  ClusterSourceTemplate: templateKind('ClusterSourceTemplate', 'cst'),
  ClusterImageTemplate: templateKind('ClusterImageTemplate', 'cit'),
  ClusterConfigTemplate: templateKind('ClusterConfigTemplate', 'cct'),
  ClusterTemplate: templateKind('ClusterTemplate', 'ct'),
};

export const blueprintParam = z.object({
  name,
  value: anyValue.optional().describe('The owner cannot override this.'),
  default: anyValue.optional().describe('The owner can override this.'),
});
export type BlueprintParam = z.output<typeof blueprintParam>;

const option = z
  .object({ name: name.optional(), passThrough: name.optional(), selector })
  .meta(rules(exactlyOne('name', 'passThrough')));

const inputs = z
  .array(
    z
      .object({ name, resource: name.optional(), component: name.optional() })
      .meta(rules(exactlyOne('resource', 'component'))),
  )
  .max(MOST_STEPS)
  .optional();

export const stepSpec = z.object({
  name,
  templateRef: z
    .object({
      kind: z.enum(Object.keys(OUTPUTS) as TemplateKind[]),
      name: name.optional(),
      options: z.array(option).min(2).max(MOST_STEPS).optional(),
    })
    .meta(rules(exactlyOne('name', 'options'))),
  params: z.array(blueprintParam).optional(),
  sources: inputs,
  images: inputs,
  configs: inputs,
});
export type ChainStep = z.output<typeof stepSpec>;
