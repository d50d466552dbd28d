/** Keeps a container waiting, under this reason. It is tried again, since the cause may go away. */
export class CannotStart extends Error {
  override readonly name = 'CannotStart';

  constructor(
    readonly reason: 'ErrImagePull' | 'CreateContainerConfigError' | 'UnsupportedVolume',
    message: string,
  ) {
    super(message);
  }
}
