export type { HostSettings as AppSettings } from '../../provisioners/host/settings.js';
