import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TestApp } from 'windlass/provisioner';
import { Provisioner } from '../lib/index.js';

const board = (name, provisioner, neighbours) => new TestApp(Provisioner, { name, spec: { provisioner }, neighbours });

test('it asks for a title, and keeps its volume and password when it is removed', async () => {
  const app = board('hall', {});
  await assert.rejects(app.inquire('create'), /title is required/);
  await app.inquire('create', { title: 'Hall' });
  await app.create();
  const password = app.objects.get('Secret/hall').stringData.ADMIN_PASSWORD;
  await app.remove();
  assert.deepEqual([...app.objects.keys()], ['PersistentVolumeClaim/hall']);
  await app.create();
  assert.equal(app.objects.get('Secret/hall').stringData.ADMIN_PASSWORD, password);
});

test('it posts on another board for as long as it is told to', async () => {
  const hall = board('hall', { title: 'Hall' });
  const club = board('club', { title: 'Club', postTo: 'hall' }, [hall]);
  await club.create();
  await hall.create();
  assert.match(JSON.stringify(hall.objects.get('Deployment/hall')), /Club is at http:\/\/club.default:8080/);
  await club.update({ postTo: '$unset' });
  assert.deepEqual(hall.links, []);
});
