// What the noticeboard's pod runs.
const { createServer } = require('node:http');

const { POD_IP, PORT, TITLE, NOTICES } = process.env;
const page = [TITLE, ...JSON.parse(NOTICES)].join('\n');

createServer((request, response) => response.setHeader('content-type', 'text/plain').end(`${page}\n`)).listen(
  PORT,
  POD_IP,
);
process.on('SIGTERM', () => process.exit());
