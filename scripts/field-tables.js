// Writes docs/fields.md from the schemas that the CRDs have, so that the manual cannot drift from them.
import { crdFor } from '../dist/api/manifests/crds.js';

const INTRODUCTION = `# Fields

<!-- Generated from api/ by \`npm run generate\`. -->

These are the fields of every kind's spec, as its CRD defines them. For its status, run \`kubectl explain KIND.status\`. A duration is written as
\`500ms\`, \`90s\` or \`1h30m\`. In a path, \`[]\` stands for each item of a list, and \`*\` for a name of your choice.`;

const HEADING = [
  ['Field', 'Type', 'Default', 'Meaning'],
  ['-', '-', '-', '-'],
];

const code = (text) => `\`${text}\``;
const linkTo = (kind) => `[${kind}](#${kind.toLowerCase()})`;

/** Outside code, Markdown would take `<name>` for a tag. Anywhere in a table, it would take `|` for the end of a cell. */
function escape(text) {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`)).replaceAll('|', '\\|');
}

/** Kubernetes documents a JobSpec, and the schema has only those of its fields that Windlass reads. */
const isJobSpec = (schema) => Boolean(schema.properties?.template?.properties?.spec?.properties?.containers);

function durationRange(schema) {
  const messages = (schema['x-kubernetes-validations'] ?? []).map(({ message }) => message);
  return /a duration (from \S+ to [^\s,]+)/.exec(messages.join('\n'))?.[1];
}

function numberRange({ minimum, maximum }) {
  const hasMaximum = maximum !== undefined && maximum < 2 ** 31 - 1;
  if (minimum === undefined) return hasMaximum ? ` up to ${maximum}` : '';
  return ` from ${minimum}${hasMaximum ? ` to ${maximum}` : ''}`;
}

const atMost = (count, what) => (count === undefined ? '' : `, at most ${count} ${what}`);

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (isJobSpec(schema)) return 'JobSpec';
  if (durationRange(schema)) return `duration ${durationRange(schema)}`;
  if (schema.format === 'date-time') return 'RFC 3339 time';
  if (schema.items) return `list${atMost(schema.maxItems, 'items')}`;
  if (schema.additionalProperties) return `map${atMost(schema.maxProperties, 'keys')}`;
  return `${schema.type ?? 'any'}${numberRange(schema)}${atMost(schema.maxLength, 'characters')}`;
}

function defaultOf(schema) {
  return [undefined, ''].includes(schema.default) || typeof schema.default === 'object' ? '' : code(schema.default);
}

/** The object whose fields are listed beneath this field, and the path that leads to them. */
function contentsOf(schema, path) {
  if (schema.items) return contentsOf(schema.items, `${path}[]`);
  if (schema.additionalProperties) return contentsOf(schema.additionalProperties, `${path}.*`);
  return Object.keys(schema.properties ?? {}).length > 0 && !isJobSpec(schema) ? { schema, path } : undefined;
}

/** Kinds share many fields. Each is spelt out where it first occurs, and referred to after that. */
class Tables {
  #firstSeen = new Map();

  /** Where an equal field was listed. If there is none, this one becomes that place. */
  #earlier(key, place) {
    const earlier = this.#firstSeen.get(key);
    if (!earlier) this.#firstSeen.set(key, place);
    return earlier;
  }

  #rows(kind, { schema, path }) {
    const nameOf = (name) => code(`${path}.${name}`.replace(/^spec\./, ''));
    const rows = [];
    const repeated = new Map();
    for (const [name, field] of Object.entries(schema.properties)) {
      const contents = contentsOf(field, `${path}.${name}`);
      const isDistinctive = contents ?? field.description;
      const earlier = isDistinctive && this.#earlier(JSON.stringify([name, field]), `${code(path)} of ${linkTo(kind)}`);
      const isRequired = schema.required?.includes(name);
      if (earlier && !isRequired) {
        repeated.set(earlier, [...(repeated.get(earlier) ?? []), code(name)]);
        continue;
      }
      const meaning = earlier ? `As in ${earlier}.` : escape(field.description ?? '');
      rows.push([nameOf(name), typeOf(field), isRequired ? 'required' : defaultOf(field), meaning]);
      if (contents && !earlier) rows.push(...this.#rows(kind, contents));
    }
    const also = ([place, names]) => [nameOf('…'), '', '', `Also ${names.join(', ')}, as in ${place}.`];
    const open = schema['x-kubernetes-preserve-unknown-fields']
      ? [[nameOf('…'), '', '', 'Other fields are accepted too.']]
      : [];
    return [...rows, ...[...repeated].map(also), ...open];
  }

  of(kind, spec) {
    if (!spec.properties) return 'Its spec has no fixed fields.';
    const same = this.#earlier(JSON.stringify(spec), kind);
    if (same) return `Its spec is the same as that of ${linkTo(same)}.`;
    return [...HEADING, ...this.#rows(kind, { schema: spec, path: 'spec' })]
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  }
}

export function fieldTables(kinds) {
  const tables = new Tables();
  const sections = kinds.flatMap((definition) => {
    const { kind, apiVersion, scope, description } = definition;
    const { spec } = crdFor(definition).object.spec.versions[0].schema.openAPIV3Schema.properties;
    return [
      `## ${kind}`,
      `${code(apiVersion)}, ${scope === 'Cluster' ? 'cluster-scoped' : 'namespaced'}. ${escape(description)}`,
      tables.of(kind, spec),
    ];
  });
  return [INTRODUCTION, kinds.map(({ kind }) => linkTo(kind)).join(' · '), ...sections].join('\n\n');
}
