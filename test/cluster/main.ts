// `npm run test:cluster`: runs the tests in this folder on a cluster with a real node, or on one of your own.
import { parseArgs } from 'node:util';
import { messageOf } from '../../platform/errors.js';
import { onRealNode } from './node/outside.js';
import { runTests } from './run.js';

const USAGE = `Usage: npm run test:cluster [-- --archive FILE | --context NAME --image REPOSITORY:TAG]

Without options, as root, it builds deploy/Dockerfile and starts a cluster with a real node in namespaces of its own.
With --archive, it takes the image that test/cluster/node/build-image.sh has written there.
With --context and --image, it uses that context of your kubeconfig, and that image, built from deploy/Dockerfile.`;

try {
  const { archive, context, image, help } = parseArgs({
    options: {
      archive: { type: 'string' },
      context: { type: 'string' },
      image: { type: 'string' },
      help: { type: 'boolean' },
    },
  }).values;
  if (help) console.log(USAGE);
  else if (!archive && context && image && /^[^@]+:[^:/]+$/.test(image))
    process.exitCode = await runTests({ context, image });
  else if (context !== undefined || image !== undefined) throw new Error(USAGE);
  else process.exitCode = await onRealNode(archive);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
