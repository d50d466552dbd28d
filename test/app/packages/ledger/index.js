// The fault suite's provisioner. A process may be cut off at any point, so the ledger is written by one Job for each step.
import { setTimeout } from 'node:timers/promises';
import { ProvisionerBase, Refusal } from 'windlass/provisioner';

export class Provisioner extends ProvisionerBase {
  async createApply() {
    const password = await this.generatedSecret('password');
    await this.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: this.serviceName },
      stringData: { password },
    });
    await this.runJob(this.spec.up);
  }

  removeApply() {
    return this.runJob(this.spec.down);
  }

  async runJob(spec) {
    spec.template.spec.restartPolicy = 'Never';
    const name = `step-${this.stepId}`;
    const labels = { of: this.serviceName };
    const isOver = ({ status }) => status.conditions?.some(({ type }) => type === 'Complete' || type === 'Failed');
    for (const earlier of await this.list('batch/v1', 'Job', labels)) {
      if (earlier.metadata.name === name) continue;
      while (!isOver(await this.get('batch/v1', 'Job', earlier.metadata.name))) await setTimeout(200);
      await this.delete('batch/v1', 'Job', earlier.metadata.name);
    }
    const job = await this.apply({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name, labels }, spec });
    await this.waitUntilReady(job).catch((error) => {
      throw new Refusal(error.message);
    });
  }
}
