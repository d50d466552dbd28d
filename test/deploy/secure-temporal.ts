import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { issueCertificates } from '../../local-cluster/cluster/certificates.js';

const PERMISSION_DENIED = 7;

/** Temporal behind TLS that demands a client certificate. It notes the headers of each call. */
export async function secureTemporal(address: string, dir: string) {
  const { ca, server, client } = await issueCertificates('windlass');
  const calls = [];
  const denied = new Set();
  const upstream = connect(`http://${address}`).on('error', () => {});
  const endpoint = createSecureServer({ ...server, ca, requestCert: true, rejectUnauthorized: true });
  endpoint.on('stream', (stream, headers) => {
    calls.push(headers);
    // It is all that a client asks when it connects.
    const isOpen = headers[':path'].endsWith('/GetSystemInfo');
    const credentials = [stream.session.socket.getPeerCertificate().fingerprint256, headers.authorization];
    if (!isOpen && credentials.some((one) => denied.has(one))) {
      return stream.respond(
        { 'content-type': 'application/grpc', 'grpc-status': PERMISSION_DENIED },
        { endStream: true },
      );
    }
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers = {};
    call.on('trailers', (received) => (trailers = received));
    call.on('response', (response) => {
      if (stream.destroyed) return;
      const isWhole = 'grpc-status' in response;
      stream.respond(response, { endStream: isWhole, waitForTrailers: !isWhole });
      if (!isWhole) call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream
      .on('error', () => {})
      .on('close', () => call.destroy())
      .pipe(call);
  });
  const sessions = new Set();
  endpoint.on('session', (session) => sessions.add(session));
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (upstream.destroy(), endpoint.close()));
  const file = (name, text) => (writeFileSync(join(dir, name), text), join(dir, name));
  const settings = {
    TEMPORAL_ADDRESS: `127.0.0.1:${endpoint.address().port}`,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: file('ca.crt', ca),
    TEMPORAL_TLS_CLIENT_CERT_PATH: file('client.crt', client.cert),
    TEMPORAL_TLS_CLIENT_KEY_PATH: file('client.key', client.key),
    TEMPORAL_API_KEY: 'the-api-key',
  };
  /** As when the clients' certificates expire: it cuts them off, and accepts only those of another authority. */
  const trustOnly = (authority) => {
    endpoint.setSecureContext({ ...server, ca: authority });
    for (const session of sessions) session.destroy();
  };
  /** Puts a client certificate that the endpoint trusts in place of the first. Gives a function that grants it its rights. */
  const renewWithoutRights = async () => {
    const renewed = await issueCertificates('windlass');
    denied.add(new X509Certificate(renewed.client.cert).fingerprint256);
    endpoint.setSecureContext({ ...server, ca: [ca, renewed.ca] });
    file('client.crt', renewed.client.cert);
    file('client.key', renewed.client.key);
    return () => denied.clear();
  };
  /** Calls with this key are denied from now on, and those under way are cut off. */
  const revokeKey = (key) => {
    denied.add(`Bearer ${key}`);
    for (const session of sessions) session.destroy();
  };
  return { settings, calls, revokeKey, trustOnly, renewWithoutRights };
}
