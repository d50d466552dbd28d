// Does what its spec says: each method's body is given there, so that a test shows what its provisioner does.
import { ProvisionerBase, Refusal } from 'windlass/provisioner';

const AsyncFunction = (async () => {}).constructor;

export class Provisioner extends ProvisionerBase {
  static api = ['serve'];

  async play(method, argument) {
    return new AsyncFunction('Refusal', 'argument', this.spec[method] ?? '').call(this, Refusal, argument);
  }

  config(name, data = {}) {
    return this.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
  }

  claim(name) {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    return this.apply({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec });
  }

  /** Tells the test's own server, which answers when the test lets it. */
  note(text) {
    return fetch(`${this.app.spec.provisioner.notes}/${encodeURIComponent(text)}`);
  }

  createInquire = () => this.play('inquire');
  createValidate = () => this.play('validate');
  createApply = () => this.play('apply', 'create');
  updateApply = () => this.play('apply', 'update');
  removeValidate = () => this.play('guard');
  removeApply = () => this.play('remove');
  linkValidate = (link) => this.play('accept', link);
  serve = (argument) => this.play('serve', argument);
}
