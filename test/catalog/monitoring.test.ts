import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Provisioner as Grafana } from '../../provisioners/bundled/grafana/index.js';
import { Provisioner as Prometheus } from '../../provisioners/bundled/prometheus/index.js';
import { TestApp } from '../../sdk/provisioner/index.js';
import { decoded, engine, installed, podOf } from './support.js';

async function monitors() {
  const start = async (Provisioner, name) => {
    const app = new TestApp(Provisioner, { name, namespace: 'ops', interfaces: [name] });
    await app.create();
    return app;
  };
  const neighbours = [await start(Prometheus, 'prometheus'), await start(Grafana, 'grafana')];
  const [prometheus, grafana] = neighbours;
  return {
    prometheus,
    grafana,
    neighbours,
    settle: () => Promise.all(neighbours.map((app) => app.update())),
    jobs: () =>
      parse(prometheus.objects.get('ConfigMap/prometheus-config').data['prometheus.yml']).scrape_configs.slice(1),
    sources: () => parse(grafana.objects.get('ConfigMap/grafana-config').data['datasources.yaml']).datasources,
    dashboards: () =>
      [...grafana.objects]
        .filter(([key]) => key.startsWith('ConfigMap/grafana-dashboards'))
        .flatMap(([, { data }]) => Object.values(data).map((json) => JSON.parse(json))),
  };
}

const LINKED = { ports: 80, 'prometheus-link': 'ops', 'grafana-link': 'ops/grafana' };

describe('links to Prometheus and Grafana', () => {
  test('add a scrape job, a data source and a dashboard, and restart both', async () => {
    const { prometheus, grafana, neighbours, settle, jobs, sources, dashboards } = await monitors();
    const before = neighbours.map(podOf);
    await installed({ ...LINKED, ports: [80, 9100], metrics: { port: 9100, interval: '5s' } }, { neighbours });
    await settle();
    expect(jobs()).toEqual([
      {
        job_name: 'default-web-metrics',
        scrape_interval: '5s',
        static_configs: [{ targets: ['web.default.svc:9100'], labels: { namespace: 'default', app: 'web' } }],
      },
    ]);
    expect(sources()).toMatchObject([{ name: 'default-web-prometheus', url: 'http://prometheus.ops.svc:9090' }]);
    expect(dashboards()).toMatchObject([{ title: 'default-web-overview' }]);
    expect(dashboards()[0].panels[0].datasource.uid).toBe(sources()[0].uid);
    expect(podOf(prometheus).metadata).not.toEqual(before[0].metadata);
    expect(podOf(grafana).metadata).not.toEqual(before[1].metadata);
  });

  test("unlinking app leaves app2's contribution, and the password", async () => {
    const { grafana, neighbours, settle, jobs, sources, dashboards } = await monitors();
    const admin = decoded(grafana.objects.get('Secret/grafana-admin'));
    const app = await installed(LINKED, { name: 'app', neighbours });
    await installed({ ...LINKED, dashboards: { mine: '{"panels": []}' } }, { name: 'app2', neighbours });
    await app.update({ 'prometheus-link': '$unset', 'grafana-link': '$unset' });
    await settle();
    expect([
      jobs()[0].job_name,
      ...sources().map(({ name }) => name),
      ...dashboards().map(({ title }) => title),
    ]).toEqual(['default-app2-metrics', 'default-app2-prometheus', 'default-app2-mine']);
    expect(jobs()).toHaveLength(1);
    expect(decoded(grafana.objects.get('Secret/grafana-admin'))).toEqual(admin);
  });

  test('consumers whose names join alike get distinct jobs and data sources', async () => {
    const { neighbours, settle, jobs, sources } = await monitors();
    await installed(LINKED, { namespace: 'a-b', name: 'c', neighbours });
    await installed(LINKED, { namespace: 'a', name: 'b-c', neighbours });
    await settle();
    expect(new Set(jobs().map(({ job_name }) => job_name)).size).toBe(2);
    expect(new Set(sources().map(({ name }) => name)).size).toBe(2);
  });

  test('a bad link fails its consumer, and one that is stored harms no other', async () => {
    const { prometheus, neighbours, settle, jobs } = await monitors();
    const bad = engine({ ...LINKED, metrics: { interval: 'often' } }, { neighbours });
    await expect(bad.create()).rejects.toThrow(/scrape_interval must be a duration/);
    await installed(LINKED, { neighbours });
    const data = { jobs: [{ job_name: 'x', bearer_token_file: '/token' }] };
    prometheus.links.push({ from: { namespace: 'default', name: 'other' }, data });
    await settle();
    expect(jobs().map(({ job_name }) => job_name)).toEqual(['default-web-metrics']);
    expect(prometheus.warnings).toEqual([expect.stringMatching(/default\/other.*bearer_token_file is not understood/)]);
  });

  test('Grafana links to Prometheus too, to be scraped and to query it', async () => {
    const { prometheus, settle, jobs } = await monitors();
    const spec = { provisioner: { 'prometheus-link': 'ops/prometheus' } };
    const grafana = new TestApp(Grafana, { name: 'charts', spec, neighbours: [prometheus] });
    await grafana.create();
    await settle();
    expect(await grafana.call('choices.find')).toMatchObject([{ namespace: 'ops', name: 'prometheus' }]);
    expect(jobs()[0].static_configs[0].targets).toEqual(['charts.default.svc:3000']);
    expect(grafana.objects.get('ConfigMap/charts-config').data['datasources.yaml']).toContain('prometheus.ops.svc');
  });

  test("a data source's text is not expanded from Grafana's environment", async () => {
    const { grafana, settle, sources } = await monitors();
    const dataSources = [{ name: 'a', type: 'loki', url: 'http://loki/$HOME' }];
    grafana.links.push({ from: { namespace: 'default', name: 'web' }, data: { dataSources } });
    await settle();
    expect(sources()[0].url).toBe('http://loki/$$HOME');
  });

  test('a link to nothing is refused when it is asked for, saying what a target needs', async () => {
    await expect(engine({ ports: 80 }).inquire('update', { 'prometheus-link': 'ops' })).rejects.toThrow(
      'namespace ops has no prometheus App whose spec.allowCallsFrom has default',
    );
  });
});
