import pRetry from 'p-retry';
import { type Requirement, requirements } from '../../api/requirement.js';
import {
  blueprintLabel,
  extend,
  faultsOf,
  findOffer,
  offersFor,
  placeOrder,
  readSecretOutputs,
} from '../../inspect/environments.js';
import { found } from '../../inspect/target.js';
import { outputText } from '../../plan/app-deployment/outputs.js';
import type { Schema } from '../../plan/blueprint/parameters.js';
import { summaryOf } from '../../plan/kinds.js';
import { blueprintOf } from '../../plan/requirement/identity.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { connect } from '../objects/connect.js';
import { remove as removeObjects } from '../objects/delete.js';
import { follow } from '../objects/follow.js';
import { findTargets } from '../objects/names.js';
import type { ClusterFlags, OutputFlags, WaitFlags } from '../objects/options.js';
import { acknowledge, conclude, progressPrinter, receipt } from '../objects/outcomes.js';
import { COLOURS } from '../objects/progress.js';
import { printAs, say, table } from '../objects/terminal.js';

type Flags = ClusterFlags & OutputFlags & WaitFlags & { showSecrets?: boolean };

async function open(name: string, flags: ClusterFlags): Promise<{ kube: Kube; requirement: Requirement }> {
  const connection = connect(flags);
  const [target] = await findTargets(connection, ['requirement', name]);
  return { kube: connection.kube, requirement: target?.object as Requirement };
}

export async function blueprints(flags: Flags): Promise<void> {
  const { kube, namespace } = connect(flags);
  const all = await offersFor(kube, namespace);
  if (flags.output)
    return printAs(flags.output, { items: all.map(({ spec }) => ({ ...spec, namespaces: undefined })) });
  if (all.length === 0) return say(`No Blueprint is on offer to namespace ${namespace}.`);
  for (const offer of all) {
    const { description = '', limits, parameters } = offer.spec;
    const { properties = {}, required = [] } = (parameters ?? {}) as Schema;
    say(
      `${blueprintLabel(offer)}${description && `: ${description}`}${limits?.ttl ? ` (for at most ${limits.ttl})` : ''}`,
    );
    const rows = Object.entries(properties).map(([name, schema]) => [
      name,
      schema.enum?.map(outputText).join('|') ?? schema.type ?? '',
      schema.default === undefined
        ? required.includes(name)
          ? 'required'
          : 'optional'
        : `default ${outputText(schema.default)}`,
      schema.description ?? '',
    ]);
    if (rows.length > 0) console.log(table(rows).replace(/^/gm, '  '));
  }
}

export async function create(
  name: string,
  flags: Flags & { blueprint: string; set?: Record<string, string>; ttl?: string; revision?: number },
): Promise<void> {
  const { kube, namespace } = connect(flags);
  const offer = await findOffer(kube, namespace, flags.blueprint);
  const form = { namespace, name, ttl: flags.ttl, revision: flags.revision, parameters: flags.set ?? {} };
  const faults = faultsOf(offer, form);
  if (faults.length > 0)
    throw new UserError(`${faults.map(({ message }) => message).join('\n')}\nNothing was ordered.`);
  const ordered = await placeOrder(kube, offer, form);
  progressPrinter(flags)(`requirement/${name} ordered from ${blueprintLabel(offer)}`);
  if (flags.wait === false) return acknowledge([receipt(ordered, 'created')], flags);
  const outcomes = await follow(kube, [found(requirements, ordered)], {
    until: 'ready',
    timeoutMs: flags.timeout,
    aside: !!flags.output,
  });
  const [outcome] = outcomes;
  if (outcome?.result !== 'succeeded') return conclude(outcomes, 'ready', flags);
  // The API server learns of the right to read the Secret a moment after it is given.
  await pRetry(() => print(kube, outcome.object as Requirement, flags), {
    retries: 10,
    minTimeout: 100,
    maxTimeout: 500,
  });
}

export async function show(name: string, flags: Flags): Promise<void> {
  const { kube, requirement } = await open(name, flags);
  await print(kube, requirement, flags);
}

async function print(kube: Kube, requirement: Requirement, { showSecrets, output }: Flags): Promise<void> {
  const { metadata, status = {} } = requirement;
  const { phase, message } = summaryOf(requirement);
  const outputs = { ...status.outputs, ...(showSecrets && (await readSecretOutputs(kube, requirement))) };
  const { expiresAt, secretOutputs } = status;
  if (output)
    return printAs(output, {
      name: metadata.name,
      namespace: metadata.namespace,
      phase,
      message,
      expiresAt,
      outputs,
      secretOutputs,
    });
  say(
    `${metadata.name} is ${phase}: ${message}${expiresAt && phase !== 'Expired' ? `\nIt expires at ${expiresAt}.` : ''}`,
  );
  for (const [name, value] of Object.entries(outputs)) say(`  ${name}: ${outputText(value)}`);
  const command = `windlass env show ${metadata.name} -n ${metadata.namespace} --show-secrets`;
  for (const name of showSecrets ? [] : (secretOutputs?.keys ?? []))
    say(`  ${name}: secret. To print it, run \`${command}\``);
}

export async function list(flags: Flags): Promise<void> {
  const { kube, namespace } = connect(flags);
  const all = await kube.list(requirements, { namespace });
  if (flags.output) return printAs(flags.output, { items: all });
  if (all.length === 0) return say(`Namespace ${namespace} has no environments.`);
  const rows = all.map((requirement) => {
    const [{ state, phase, message = '' }, at] = [summaryOf(requirement), blueprintOf(requirement)];
    const { blueprintRevision = '-', expiresAt = 'never' } = requirement.status ?? {};
    return [
      requirement.metadata.name,
      at ? `${at.namespace}/${at.name}` : '-',
      String(blueprintRevision),
      { text: phase, colour: COLOURS[state] },
      expiresAt,
      message,
    ];
  });
  console.log(table([['NAME', 'BLUEPRINT', 'REVISION', 'STATE', 'EXPIRES', 'MESSAGE'], ...rows]));
}

export async function extendBy(name: string, duration: string, flags: Flags): Promise<void> {
  const { kube, requirement } = await open(name, flags);
  say(`${name} now expires at ${await extend(kube, requirement, duration)}`);
}

export function remove(names: string[], flags: Flags): Promise<void> {
  return removeObjects(['requirement', ...names], flags);
}
