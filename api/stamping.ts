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

/** The only labels that a Runnable gives its runs. */
export const RUNNABLE_LABEL = { runnable: 'carto.run/runnable-name', template: 'carto.run/run-template-name' } as const;

/** On a run: the digest of what was rendered, which attempt at that it is, the retry that it answers, and its number. */
export const RUN_ANNOTATION = {
  input: 'windlass.dev/input',
  attempt: 'windlass.dev/attempt',
  retry: 'windlass.dev/answers-retry',
  sequence: 'windlass.dev/run-number',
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

export const retentionPolicy = z
  .object({ maxFailedRuns: z.int().min(1), maxSuccessfulRuns: z.int().min(1) })
  .optional()
  .describe('How many finished runs are kept. By default 10 of each.');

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
  retentionPolicy,
});

const pathWithValue = z.object({ key: name.describe('A JSONPath in the stamped object.'), value: z.string() });

const gate = z.object({
  observedMatches: z
    .array(z.object({ input: name, output: name }))
    .optional()
    .describe('The gate opens when both paths of each pair hold the same value.'),
  observedCompletion: z
    .object({ succeeded: pathWithValue, failed: pathWithValue.optional() })
    .optional()
    .describe('The gate opens when the object reports success for its present generation.'),
});
export type GateRule = z.output<typeof gate>;

const runTemplateSpec = z.object({
  template: z.looseObject({}).describe('The run. Its strings may hold $(path)$ tags.'),
  outputs: z.record(z.string(), z.string()).optional().describe('The JSONPath of each output in a successful run.'),
});

/** Each output of these template kinds is read at the path in `spec.<output>Path`. */
export const OUTPUTS = {
  ClusterSourceTemplate: ['url', 'revision'],
  ClusterImageTemplate: ['image'],
  ClusterConfigTemplate: ['config'],
  ClusterTemplate: [],
  // It hands on its step's input.
  ClusterDeploymentTemplate: [],
  // It names its outputs itself.
  ClusterRunTemplate: [],
} as const;

export type TemplateKind = keyof typeof OUTPUTS;
type OutputName = (typeof OUTPUTS)[TemplateKind][number];

/** A ClusterRunTemplate gets its lifecycle and retention policy from the Runnable that uses it. */
export interface Template extends KubeObject {
  kind: TemplateKind;
  spec: z.output<typeof templateSpec> &
    Partial<Record<`${OutputName}Path`, string>> &
    GateRule &
    Pick<z.output<typeof runTemplateSpec>, 'outputs'>;
}

function templateKind(kind: TemplateKind, description: string, spec: z.ZodType, crd: object): DataKind<Template> {
  const plural = `${kind.toLowerCase()}s`;
  return defineDataKind<Template>({ ...CARTO, kind, plural, scope: 'Cluster', description, spec, crd, rights: [] });
}

const STEP_TEMPLATE_RULES = [
  exactlyOne('template', 'ytt'),
  {
    rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'",
    message: 'a retentionPolicy needs the lifecycle immutable or tekton',
  },
];
const columns = [{ name: 'Lifecycle', type: 'string', jsonPath: '.spec.lifecycle' }];

function stepTemplateKind(kind: TemplateKind, shortName: string): DataKind<Template> {
  const outputs: readonly string[] = OUTPUTS[kind];
  const paths = outputs.map((output) => [`${output}Path`, name.describe(`The JSONPath of the ${output}.`)] as const);
  return templateKind(
    kind,
    `What a step of a supply chain stamps. It gives later steps ${outputs.join(' and ') || 'nothing'}.`,
    templateSpec.extend(Object.fromEntries(paths)).meta(rules(...STEP_TEMPLATE_RULES)),
    { shortNames: [shortName], columns },
  );
}

export const TEMPLATE_KINDS: Record<TemplateKind, DataKind<Template>> = {
  ClusterSourceTemplate: stepTemplateKind('ClusterSourceTemplate', 'cst'),
  ClusterImageTemplate: stepTemplateKind('ClusterImageTemplate', 'cit'),
  ClusterConfigTemplate: stepTemplateKind('ClusterConfigTemplate', 'cct'),
  ClusterTemplate: stepTemplateKind('ClusterTemplate', 'ct'),
  ClusterDeploymentTemplate: templateKind(
    'ClusterDeploymentTemplate',
    'What a gate of a delivery stamps. Once the object has succeeded, later steps get the same url and revision.',
    templateSpec.extend(gate.shape).meta(
      rules(...STEP_TEMPLATE_RULES, {
        rule: '!has(self.observedMatches) || !has(self.observedCompletion)',
        message: 'must not have both observedMatches and observedCompletion',
      }),
    ),
    { shortNames: ['cdt'], columns },
  ),
  ClusterRunTemplate: templateKind(
    'ClusterRunTemplate',
    'What a Runnable creates for each new input.',
    runTemplateSpec,
    { shortNames: ['crt'] },
  ),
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

const templateRef = z.object({
  kind: z.string(),
  name: name.optional(),
  options: z.array(option).min(2).max(MOST_STEPS).optional(),
});
type TemplateRef = z.output<typeof templateRef> & { kind: TemplateKind };

function refTo(...kinds: TemplateKind[]): z.ZodType<TemplateRef> {
  return templateRef.extend({ kind: z.enum(kinds) }).meta(rules(exactlyOne('name', 'options')));
}

const params = z.array(blueprintParam).optional();

export const chainStep = z.object({
  name,
  templateRef: refTo('ClusterSourceTemplate', 'ClusterImageTemplate', 'ClusterConfigTemplate', 'ClusterTemplate'),
  params,
  sources: inputs,
  images: inputs,
  configs: inputs,
});

export const deliveryStep = z.object({
  name,
  templateRef: refTo('ClusterSourceTemplate', 'ClusterConfigTemplate', 'ClusterDeploymentTemplate', 'ClusterTemplate'),
  params,
  sources: inputs,
  configs: inputs,
  deployment: z.object({ resource: name }).optional().describe('The source or the gate whose revision it deploys.'),
});

/** A step of a supply chain or of a delivery. */
export type ChainStep = z.output<typeof chainStep> & z.output<typeof deliveryStep>;
