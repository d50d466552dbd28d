export type AppSettings = object;
