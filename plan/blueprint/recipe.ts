// From a Blueprint's recipe and an order's values to the spec of an Operation.
import { closest } from 'fastest-levenshtein';
import type { Blueprint, Recipe } from '../../api/blueprint.js';
import type { Container, JobSpec } from '../../api/objects.js';
import type { Application, Operation } from '../../api/operation.js';
import { envName, outputText } from '../app-deployment/outputs.js';
import { isFields } from '../fields.js';
import { literalEnv } from '../jobs/manifest.js';
import { findFault, layersOf } from '../operation/applications.js';
import { Problem, within } from '../problem.js';
import { checkValues, compileSchema, declaredIn, describeFaults, type Schema, type Values } from './parameters.js';

type Listed = Recipe['template']['applications'][number];

const JOBS = ['provision', 'teardown', 'plan'] as const;
const TAG = /\$\(params\.([^()$]*)\)\$/g;
const OTHER_TAG = /\$\([\s.['"]*params[.[\]'")]/;
/** Kubernetes expands `$(NAME)` in these, and reads `$$` as `$`. */
const EXPANDED = /\.env\[\d+\]\.value$|\.subPathExpr$/;
const COMMAND = /\.(command|args)\[\d+\]$/;
const FIXED =
  /^workflow\.(provision|teardown)$|^manifests\.(objects\[\d+\]\.(apiVersion|kind)$|outputs\.)(?!.*\.object$)/;

/** Without the ttl and what follows it, which count from the order and are no part of a revision. */
export function recipeOf({ spec: { parameters, template, outputs } }: Blueprint): Recipe {
  return { parameters, template: { ...template, ttl: undefined, onExpiry: 'Delete' }, outputs };
}

function mapStrings<T>(value: T, path: string, change: (text: string, path: string) => string): T {
  if (typeof value === 'string') return change(value, path) as T;
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value))
    return value.map((item: unknown, index) => mapStrings(item, `${path}[${index}]`, change)) as T;
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, mapStrings(part, `${path}.${key}`, change)]),
  ) as T;
}

/** Those of every pod template in the value, wherever its kind has one. */
function containersIn(value: unknown): Container[] {
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    /^(initC|c)ontainers$/.test(key) && Array.isArray(part)
      ? (part.filter(isFields) as unknown as Container[])
      : containersIn(part),
  );
}

function variableFor(role: string, parameter: string): string {
  return role === 'manifests' ? 'a variable in env' : `"$${envName('PARAM', parameter)}"`;
}

/** Kubernetes would put the value of such a variable into the command before any shell has read it. */
function requireNoExpansion({ name, env = [], ...container }: Container, parameters: string[]): void {
  const given = parameters.map((parameter) => envName('PARAM', parameter));
  const tainted = [...given];
  const mention = (text = ''): string | undefined =>
    tainted.find((variable) => text.replaceAll('$$', '').includes(`$(${variable})`));
  for (const variable of env) {
    if (given.includes(variable.name))
      throw new Problem(`container ${name} sets ${variable.name}, which is a parameter's variable`);
    if (variable.value?.match(TAG) ?? mention(variable.value)) tainted.push(variable.name);
  }
  mapStrings(container, '', (text, path) => {
    const variable = COMMAND.test(path) && mention(text);
    if (variable)
      throw new Problem(
        `container ${name} has $(${variable}) in its command, where a parameter could become shell. Use "$${variable}"`,
      );
    return text;
  });
}

function checkApplication(application: Listed, declared: string[]): void {
  const { parameters = [] } = application;
  const unknown = parameters.find((name) => !declared.includes(name));
  if (unknown !== undefined)
    throw new Problem(
      `parameters has "${unknown}", which is not declared${declared.length > 0 ? `. Did you mean ${closest(unknown, declared)}?` : ''}`,
    );
  if ((application.manifests ?? application.workflow)?.params)
    throw new Problem('params is set by each order, and must be left out');
  for (const role of [...JOBS, 'manifests', 'workflow'] as const) {
    mapStrings(application[role], role, (text, path) => {
      for (const [tag, name = ''] of text.matchAll(TAG)) {
        if (FIXED.test(path)) throw new Problem(`${path} has ${tag}, and an order must not choose that`);
        if (COMMAND.test(path))
          throw new Problem(`${path} has ${tag}, where it could become shell. Use ${variableFor(role, name)}`);
        if (!parameters.includes(name))
          throw new Problem(`${path} has ${tag}, and the application's parameters do not list ${name}`);
      }
      if (OTHER_TAG.test(text.replace(TAG, '')))
        throw new Problem(`${path} has a parameter that is not written as $(params.NAME)$`);
      return text;
    });
    for (const container of containersIn(application[role]))
      within(role, () => requireNoExpansion(container, parameters));
  }
}

/** Where an export comes from. Names and keys may both have dots, so the longest name that fits counts. */
export function sourceOf(
  reference: string,
  applications: { name: string }[],
): { application: string; key: string } | undefined {
  const fitting = applications.filter(
    ({ name }) => reference.startsWith(`${name}.`) && reference.length > name.length + 1,
  );
  const application = fitting.sort((a, b) => b.name.length - a.name.length)[0]?.name;
  return application ? { application, key: reference.slice(application.length + 1) } : undefined;
}

/** Throws a Problem that names the field. */
export function checkRecipe({ parameters, template, outputs = {} }: Recipe): void {
  compileSchema(parameters);
  const declared = declaredIn(parameters);
  const defaults = declared.filter((name) => (parameters as Schema).properties?.[name]?.default !== undefined);
  const bad = checkValues(parameters, {}).faults.filter(({ parameter = '' }) => defaults.includes(parameter));
  if (bad.length > 0) throw new Problem(`spec.parameters has a default that is not valid: ${describeFaults(bad)}`);
  const fault = findFault({ spec: template } as Operation);
  if (fault) throw new Problem(fault.message.replace('spec.', 'spec.template.'));
  for (const application of template.applications)
    within(`spec.template.applications[${application.name}]`, () => checkApplication(application, declared));
  for (const [name, reference] of Object.entries(outputs)) {
    if (!/^[\w.-]{1,253}$/.test(name))
      throw new Problem(`spec.outputs has "${name}". A name has letters, digits, _, . and -`);
    if (!sourceOf(reference, template.applications))
      throw new Problem(
        `spec.outputs.${name} is "${reference}", which is not <application>.<key> for any of the applications`,
      );
  }
}

/** A list or an object becomes its JSON, so that no value adds structure. One that was not given is empty. */
function scalarOf(values: Values, name: string): unknown {
  const value = Object.hasOwn(values, name) ? (values[name] ?? '') : '';
  return typeof value === 'object' ? outputText(value) : value;
}

/** The other step types have references of their own, so their values go along as data, which is never expanded again. */
function renderOthers({ manifests, workflow, parameters = [] }: Listed, values: Values): Partial<Application> {
  const paramsOf = (valueOf: (name: string) => unknown): object | undefined =>
    parameters.length > 0 ? { params: Object.fromEntries(parameters.map((name) => [name, valueOf(name)])) } : undefined;
  if (manifests) return { manifests: { ...manifests, ...paramsOf((name) => scalarOf(values, name)) } };
  const asGiven = (name: string): unknown => (Object.hasOwn(values, name) ? (values[name] ?? '') : '');
  return workflow ? { workflow: { ...workflow, ...paramsOf(asGiven) } } : {};
}

/** Values go only into strings, in one pass, so none adds structure or is expanded again. */
function renderJob(job: JobSpec, parameters: string[], values: Values): JobSpec {
  const present = parameters.filter((name) => Object.hasOwn(values, name) && values[name] !== null);
  const textOf = (name: string): string => outputText(scalarOf(values, name));
  const rendered = mapStrings(job, '', (text, path) =>
    text.replace(TAG, (_, name: string) => (EXPANDED.test(path) ? textOf(name).replaceAll('$', '$$$$') : textOf(name))),
  );
  const env = present.map((name) => literalEnv(envName('PARAM', name), textOf(name)));
  if (env.length > 0)
    for (const container of containersIn(rendered)) container.env = [...env, ...(container.env ?? [])];
  return rendered;
}

/** `values` have been checked. */
export function render({ template }: Recipe, values: Values): Operation['spec'] {
  const applications = template.applications.map((listed): Application => {
    const { parameters = [], ...application } = listed;
    const jobs = JOBS.flatMap((role) =>
      application[role] ? [[role, renderJob(application[role], parameters, values)] as const] : [],
    );
    return { ...application, ...Object.fromEntries(jobs), ...renderOthers(listed, values) };
  });
  return { ...template, applications };
}

/** The part that is the same for every order: the applications that use no parameter, not even through a dependency. */
export function pooledPart({ template }: Recipe): Operation['spec'] | undefined {
  const pooled = new Set<string>();
  for (const { name, parameters = [], dependencies = [] } of layersOf(template.applications).flat())
    if (parameters.length === 0 && dependencies.every((needed) => pooled.has(needed))) pooled.add(name);
  const applications = template.applications.filter(({ name }) => pooled.has(name));
  return applications.length > 0 ? render({ template: { ...template, applications } }, {}) : undefined;
}
