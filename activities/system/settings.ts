export type SystemSettings = object;
