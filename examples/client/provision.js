// Provisions something from your own code, prints its outputs, and tears it down.
// With `npm start` running: TEMPORAL_ADDRESS=<the address it printed> node examples/client/provision.js
import { Windlass } from 'windlass';

const job = (script) => ({
  template: { spec: { containers: [{ name: 'main', image: 'busybox:1.37', command: ['sh', '-c', script] }] } },
});

const type = { apiVersion: 'controller.azure.github.com/v1alpha1', kind: 'AppDeployment' };
const metadata = { namespace: 'default', name: 'bucket' };
const spec = {
  provision: job(`echo '{"url": "s3://reports"}' > /dev/termination-log`),
  teardown: job('echo "Deleting $OUTPUT_URL"'),
};
const onProgress = ({ phase, message }) => console.log(`${phase}: ${message}`);

const windlass = await Windlass.connect();
try {
  const status = await windlass.apply({ ...type, metadata, spec }, { onProgress });
  console.log(`The bucket is at ${status.outputs.url}`);

  await windlass.delete({ ...type, ...metadata }, { onProgress });
  console.log('The bucket is gone');
} finally {
  await windlass.close();
}
