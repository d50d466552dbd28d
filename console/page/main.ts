import { takeToken } from './common/api.js';
import { cluster } from './common/cluster.js';
import './shell.js';

takeToken();
cluster.connect();

// A new address, pasted into an open page, differs only in its fragment.
addEventListener('hashchange', () => takeToken() && location.reload());
