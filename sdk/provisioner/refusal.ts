/** Something is wrong with the App, and trying again cannot help. The message should say what to change. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}
