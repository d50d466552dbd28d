// A package with a web component for each action, and an API for them.
import { ProvisionerBase, Refusal } from 'windlass/provisioner';

export class Provisioner extends ProvisionerBase {
  static api = ['owner.get'];

  owner = { get: (greeting) => `${greeting}, ${this.serviceNamespace}/${this.serviceName}` };

  undeclared() {
    return 'reached';
  }

  createValidate() {
    if (this.spec.title === 'Untitled') throw new Refusal('Untitled is not a title.');
  }

  async createApply() {
    if (this.spec.title === 'Broken') throw new Refusal('The notebook could not be bound.');
    const data = { title: this.spec.title, ruled: String(this.spec.ruled), pin: String(this.secrets.pin?.length) };
    await this.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: this.serviceName }, data });
  }

  removeApply() {
    if (this.spec.title === 'Minutes' && !this.getDeprovisionOption('archive', false)) {
      throw new Refusal('Minutes must be archived.');
    }
  }
}
