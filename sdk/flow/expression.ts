// The language of `when`, `skip` and `validate`. The format has them as bodies of JavaScript functions. Here they are
// parsed, and a small part of JavaScript is interpreted: it has no loops, assignments, functions or globals.
import { type AnyNode, parse } from 'acorn';
import { messageOf } from '../../platform/errors.js';
import { BINARY, FUNCTIONS, isMethod, member, method, UNARY } from './operations.js';
import { own } from './fields.js';

const LENGTH_LIMIT = 2000;

type Scope = Map<string, unknown>;
type Value = (scope: Scope) => unknown;
/** Undefined if it ran to its end without returning. */
type Statement = (scope: Scope) => { returned: unknown } | undefined;

/**
 * Throws if the text goes beyond the language. The result takes one argument for each parameter. `beforeCall`
 * runs before each method, which is where the time goes, and may throw.
 */
export function compile(
  source: string,
  parameters: string[],
  beforeCall = (): void => {},
): (...values: unknown[]) => unknown {
  if (source.length > LENGTH_LIMIT) throw new Error(`it is longer than ${LENGTH_LIMIT} characters`);
  const { names, body } = unwrap(parseBody(source), parameters);
  const run = new Compiler(source, names, beforeCall).block(body);
  return (...values) => run(new Map(names.map((name, index) => [name, values[index]])))?.returned;
}

function parseBody(source: string): AnyNode[] {
  const options = { ecmaVersion: 2022, allowReturnOutsideFunction: true } as const;
  try {
    return parse(/^\s*function\b/.test(source) ? `(${source})` : source, options).body;
  } catch (error) {
    throw new Error(`it does not parse: ${messageOf(error)}`, { cause: error });
  }
}

/** A whole function, as Inquirer takes it, stands for its body under its own names for the parameters. */
function unwrap(body: AnyNode[], names: string[]): { names: string[]; body: AnyNode[] } {
  const only = body.length === 1 && body[0]?.type === 'ExpressionStatement' ? body[0].expression : undefined;
  if (only?.type !== 'ArrowFunctionExpression' && only?.type !== 'FunctionExpression') return { names, body };
  return { names: only.params.map((name) => (name.type === 'Identifier' ? name.name : '')), body: [only.body] };
}

class Compiler {
  readonly #names: Set<string>;

  constructor(
    private readonly source: string,
    names: string[],
    private readonly beforeCall: () => void,
  ) {
    this.#names = new Set(names);
  }

  block(nodes: AnyNode[]): Statement {
    const statements = nodes.map((node) => this.#statement(node));
    return (scope) => {
      for (const statement of statements) {
        const result = statement(scope);
        if (result) return result;
      }
      return undefined;
    };
  }

  #statement(node: AnyNode): Statement {
    switch (node.type) {
      case 'EmptyStatement':
        return () => undefined;
      case 'BlockStatement':
        return this.block(node.body);
      case 'IfStatement': {
        const test = this.#value(node.test);
        const [then, otherwise] = [this.block([node.consequent]), this.block(node.alternate ? [node.alternate] : [])];
        return (scope) => (test(scope) ? then : otherwise)(scope);
      }
      case 'VariableDeclaration':
        return this.block(node.declarations);
      case 'VariableDeclarator': {
        if (node.id.type !== 'Identifier' || !node.init) return this.#refuse(node);
        const [name, value] = [node.id.name, this.#value(node.init)];
        this.#names.add(name);
        return (scope) => void scope.set(name, value(scope));
      }
      case 'ReturnStatement':
        return node.argument ? this.#statement(node.argument) : () => ({ returned: undefined });
      case 'ExpressionStatement':
        return this.#statement(node.expression);
      default: {
        const value = this.#value(node);
        return (scope) => ({ returned: value(scope) });
      }
    }
  }

  #value(node: AnyNode): Value {
    switch (node.type) {
      case 'Literal':
        return node.bigint === undefined ? () => node.value : this.#refuse(node);
      case 'Identifier':
        return this.#names.has(node.name) || node.name === 'undefined'
          ? (scope) => scope.get(node.name)
          : this.#refuse(node);
      case 'TemplateLiteral': {
        const parts = node.expressions.map((part) => this.#value(part));
        const texts = node.quasis.map(({ value }) => value.cooked);
        return (scope) => texts.reduce<unknown>((all, text, at) => join(all, text, parts[at]?.(scope) ?? ''), '');
      }
      case 'ArrayExpression': {
        // Only literals, so that no list can be nested in another and double with each line.
        const items = node.elements.map((item) => (item?.type === 'Literal' ? item.value : this.#refuse(node)));
        return () => items;
      }
      case 'ChainExpression':
        return this.#value(node.expression);
      case 'MemberExpression': {
        const object = this.#value(node.object);
        const key = node.computed ? this.#value(node.property) : () => nameOf(node.property);
        return (scope) => member(object(scope), key(scope));
      }
      case 'CallExpression':
        return this.#call(node, node.callee, node.arguments);
      case 'UnaryExpression': {
        const [operate, operand] = [own(UNARY, node.operator) ?? this.#refuse(node), this.#value(node.argument)];
        return (scope) => operate(operand(scope));
      }
      case 'BinaryExpression':
      case 'LogicalExpression': {
        const operate = own(BINARY, node.operator) ?? this.#refuse(node);
        const [left, right] = [this.#value(node.left), this.#value(node.right)];
        return (scope) => operate(left(scope), () => right(scope));
      }
      case 'ConditionalExpression': {
        const test = this.#value(node.test);
        const [then, otherwise] = [this.#value(node.consequent), this.#value(node.alternate)];
        return (scope) => (test(scope) ? then : otherwise)(scope);
      }
      default:
        return this.#refuse(node);
    }
  }

  #call(node: AnyNode, callee: AnyNode, parameters: AnyNode[]): Value {
    const values = parameters.map((parameter) => this.#value(parameter));
    const given = (scope: Scope): unknown[] => values.map((value) => value(scope));
    const named = callee.type === 'MemberExpression' && !callee.computed ? callee : undefined;
    const plain = own(FUNCTIONS, named ? `${nameOf(named.object)}.${nameOf(named.property)}` : nameOf(callee));
    if (plain) return (scope) => plain(...given(scope));
    if (!named || !isMethod(nameOf(named.property))) return this.#refuse(node);
    const object = this.#value(named.object);
    return (scope) => {
      const [self, values] = [object(scope), given(scope)];
      this.beforeCall();
      return method(self, nameOf(named.property), values);
    };
  }

  #refuse({ start, end }: AnyNode): never {
    throw new Error(`"${this.source.slice(start, Math.min(end, start + 60))}" is not part of the language`);
  }
}

function nameOf(node: AnyNode): string {
  return node.type === 'Identifier' ? node.name : '';
}

function join(...parts: unknown[]): unknown {
  return parts.reduce((all, part) => BINARY['+'](all, () => part));
}
