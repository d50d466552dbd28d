// The console in real Chromium. The first needs the cluster empty, and the last stops Windlass.
import './empty.js';
import './apps.js';
import './objects.js';
import './changes.js';
import './environments.js';
import './access.js';
import './crowd.js';
