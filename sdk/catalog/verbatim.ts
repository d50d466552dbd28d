import { visit } from 'yaml';
import type { Document } from '../../platform/documents.js';
import { isMapping } from '../flow/fields.js';

/** Below these keys a value ends up as text, in a variable, a command or a name. */
const TEXT_KEYS = ['configs', 'secrets', 'transient', 'command', 'args', 'tag', 'default', 'choices', 'name', 'appId'];

/** The document's value, in which `tag: 1.10`, `PIN: 0123` and `DEBUG: True` are still what their author typed. */
export function verbatimValue({ value, yaml }: Document): unknown {
  const typed = yaml.clone();
  visit(typed, {
    Scalar(_, node) {
      const isLossy = ['number', 'boolean'].includes(typeof node.value) && String(node.value) !== node.source;
      if (isLossy) node.value = node.source;
    },
  });
  return blend(value, typed.toJS());
}

function blend(value: unknown, typed: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(typed)) return value.map((item, index) => blend(item, typed[index]));
  if (!isMapping(value) || !isMapping(typed)) return value;
  const part = (key: string): unknown => (TEXT_KEYS.includes(key) ? typed[key] : blend(value[key], typed[key]));
  return Object.fromEntries(Object.keys(value).map((key) => [key, part(key)]));
}
