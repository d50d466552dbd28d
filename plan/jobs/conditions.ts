// The conditions with which a Job says that it has ended, or is about to.
export const SUCCESS_CONDITIONS = ['Complete', 'SuccessCriteriaMet'];
export const FAILURE_CONDITIONS = ['Failed', 'FailureTarget'];
