// Kubernetes's rules for a name, one by one, so that a person is told which is broken.

/** A sentence, or undefined for a name that an App may have. */
export function nameProblem(name: string): string | undefined {
  const problem = commonProblem(name, 253, /[^a-z0-9.-]/u, 'lower-case letters, digits, hyphens and dots');
  return problem ?? (/[.-]\.|\.-/.test(name) ? 'Each dot needs a letter or a digit on both sides.' : undefined);
}

export function namespaceProblem(name: string): string | undefined {
  return commonProblem(name, 63, /[^a-z0-9-]/u, 'lower-case letters, digits and hyphens');
}

function commonProblem(name: string, longest: number, foreign: RegExp, allowed: string): string | undefined {
  if (name === '') return 'It cannot be empty.';
  const [found] = foreign.exec(name) ?? [];
  if (found) return `It can have only ${allowed}, and it has ${found === ' ' ? 'a space' : JSON.stringify(found)}.`;
  if (name.length > longest) return `It can have at most ${longest} characters, and it has ${name.length}.`;
  if (/^[.-]/.test(name)) return 'It must start with a letter or a digit.';
  return /[.-]$/.test(name) ? 'It must end with a letter or a digit.' : undefined;
}
