import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Container } from '../../api/objects.js';
import type { Launch } from '../programs/process.js';
import { CannotStart } from './cannot-start.js';
import { expand, type PodPlacement, resolveVariables } from './environment.js';
import { HostImage } from './images.js';
import { Redirect } from './redirect.js';
import { provideServiceAccount, TOKEN_MOUNT } from './service-account.js';
import { TerminationFile } from './termination.js';

export interface ContainerLaunch extends Launch {
  termination: TerminationFile;
  /** Lets go of the files that its redirected paths lead to. */
  close(): void;
}

/** Turns a container into a host command, in an emptied scratch directory. Throws CannotStart if it has to wait. */
export async function prepareLaunch(
  container: Container,
  placement: PodPlacement,
  scratch: string,
): Promise<ContainerLaunch> {
  const image = new HostImage(container.image ?? '');
  refuseUnsupported(container);
  const variables = await resolveVariables(container, placement);

  const home = join(scratch, 'home');
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  const { pod, podIP, kubectl } = placement;
  const path = `${image.link(join(scratch, 'bin'))}:${linkKubectl(kubectl, join(scratch, 'kubectl'))}`;
  const cwd = workingDirectory(container, home);
  const account = join(scratch, 'serviceaccount');
  const kubeconfig = await provideServiceAccount(container, placement, account);

  const termination = new TerminationFile(join(scratch, 'termination-log'), container);
  const redirects = [termination, ...(kubeconfig ? [new Redirect(TOKEN_MOUNT, account)] : [])];
  const redirect = (text: string): string => redirects.reduce((result, one) => one.apply(result), text);
  const words = (list: string[] = []): string[] => list.map((word) => redirect(expand(word, variables)));
  return {
    argv: image.argv(words(container.command), words(container.args), path),
    env: {
      PATH: path,
      HOME: home,
      HOSTNAME: pod.spec?.hostname ?? pod.metadata.name,
      POD_IP: podIP,
      // Clients have TOKEN_MOUNT compiled in, where it cannot be redirected. They look here first.
      ...(kubeconfig && { KUBECONFIG: kubeconfig }),
      ...Object.fromEntries([...variables].map(([name, value]) => [name, redirect(value)])),
    },
    cwd,
    termination,
    close: () => redirects.forEach((one) => one.close()),
  };
}

/** Gives a new directory with only kubectl in it. */
function linkKubectl(kubectl: string, directory: string): string {
  mkdirSync(directory);
  symlinkSync(kubectl, join(directory, 'kubectl'));
  return directory;
}

function refuseUnsupported(container: Container): void {
  const mount = container.volumeMounts?.find(({ mountPath }) => mountPath !== TOKEN_MOUNT);
  const volume = mount ?? container.volumeDevices?.[0];
  if (volume) {
    throw new CannotStart(
      'UnsupportedVolume',
      `the local node cannot provide the volume "${volume.name}": it runs host processes, which have no mounts of ` +
        'their own. Pass the data through env, or use a real cluster with `windlass dev --context NAME`',
    );
  }
  if ([container.startupProbe, container.readinessProbe, container.livenessProbe].some((probe) => probe?.grpc)) {
    throw new CannotStart('CreateContainerConfigError', 'the local node cannot run gRPC probes');
  }
}

/** A runtime creates a missing working directory. Here that happens under HOME, not in the host's root. */
function workingDirectory({ workingDir }: Container, home: string): string {
  if (!workingDir) return home;
  const absolute = resolve('/', workingDir);
  if (existsSync(absolute)) return absolute;
  mkdirSync(join(home, absolute), { recursive: true });
  return join(home, absolute);
}
