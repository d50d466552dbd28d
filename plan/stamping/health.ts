import type { Job } from '../../api/objects.js';
import type { ConditionState } from '../../api/stamping-status.js';
import type { HealthMatch, Template } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { type Fields, isFields } from '../fields.js';
import { spend } from './budget.js';
import { isJob, jobSucceeded } from './jobs.js';
import { matchesField, valuesAt } from './selectors.js';
import { isSecret } from './stamp.js';

const MESSAGE_LENGTH = 1000;

export function conditionState(status: 'True' | 'False' | 'Unknown', reason: string, message = ''): ConditionState {
  return { status, reason, message: excerpt(message, MESSAGE_LENGTH * 2) };
}

export function ruleOf({ spec }: Template): Template['spec']['healthRule'] {
  return spec.healthRule ?? (spec.lifecycle === 'tekton' ? { singleConditionType: 'Succeeded' } : undefined);
}

/** The types of the conditions that can make it healthy. */
export function healthyConditions(template: Template): string[] {
  const { singleConditionType: single, multiMatch } = ruleOf(template) ?? {};
  return single ? [single] : (multiMatch?.healthy.matchConditions ?? []).map(({ type }) => type);
}

/** Undefined for a template without a rule. */
export function healthByRule(template: Template, object: Fields): ConditionState | undefined {
  const rule = ruleOf(template);
  if (rule?.singleConditionType) return mirror(rule.singleConditionType, object, template);
  if (!rule?.multiMatch) return rule && conditionState('True', 'AlwaysHealthy');
  const unhealthy = matchesOf(rule.multiMatch.unhealthy, object).find(Boolean);
  if (unhealthy) return conditionState('False', ...unhealthy);
  const healthy = matchesOf(rule.multiMatch.healthy, object);
  if (healthy[0] && healthy.every(Boolean)) return conditionState('True', ...healthy[0]);
  return conditionState('Unknown', 'NoMatchesFulfilled', 'it matches neither the healthy nor the unhealthy rule yet');
}

export function conditionOf(object: Fields, type: string): Fields | undefined {
  const conditions = isFields(object.status) ? object.status.conditions : undefined;
  if (!Array.isArray(conditions)) return undefined;
  spend(conditions.length);
  return conditions.filter(isFields).find((one) => one.type === type);
}

function mirror(type: string, object: Fields, { kind }: Template): ConditionState {
  const standIn = type === 'Succeeded' && isJob(object) ? jobSucceeded(object as object as Job) : undefined;
  const condition = conditionOf(object, type) ?? standIn;
  const reason = condition || kind !== 'ClusterRunTemplate' ? `${type}Condition` : 'Unknown';
  if (!condition) return conditionState('Unknown', reason, `it has no condition ${type} yet`);
  const { status } = condition;
  return conditionState(
    status === 'True' || status === 'False' ? status : 'Unknown',
    reason,
    textOf(condition.message),
  );
}

/** For each term, its reason and message if it matches. */
function matchesOf(
  { matchConditions = [], matchFields = [] }: HealthMatch,
  object: Fields,
): ([string, string] | undefined)[] {
  const said = (message: unknown): string => (message && !isSecret(object) ? `: ${textOf(message)}` : '');
  return [
    ...matchConditions.map(({ type, status }): [string, string] | undefined => {
      const condition = conditionOf(object, type);
      return condition?.status === status
        ? ['MatchedCondition', `${type} is ${status}${said(condition.message)}`]
        : undefined;
    }),
    ...matchFields.map((term): [string, string] | undefined => {
      if (!matchesField(term, object)) return undefined;
      const rule = [term.key, term.operator, term.values?.join(', ')].filter(Boolean).join(' ');
      return ['MatchedField', rule + said(term.messagePath && valuesAt(term.messagePath, object)[0])];
    }),
  ];
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return excerpt(value, MESSAGE_LENGTH);
  const json = JSON.stringify(value) ?? '';
  spend(json.length / 8);
  return excerpt(json, MESSAGE_LENGTH);
}
