// A package with no browser code, whose questions are in its inquire methods.
import { ProvisionerBase } from 'windlass/provisioner';

export class Provisioner extends ProvisionerBase {
  async createInquire() {
    const question = { name: 'size', type: 'number', message: 'Size in GiB', required: true, default: this.spec.size };
    this.spec.size = await this.ask(question);
    if (this.spec.size < 100) return;
    this.spec.reserve = await this.ask({
      name: 'reserve',
      type: 'confirm',
      message: 'Reserve it all at once',
      default: this.spec.reserve ?? false,
    });
  }

  async createApply() {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: `${this.spec.size}Gi` } } };
    await this.apply({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: this.serviceName }, spec });
  }
}
