export { approve, cancel, deleteReview as delete, reject } from './decide.ts';
export { dismiss } from './dismiss.ts';
export { issues, list, status } from './inspect.ts';
export { request } from './request.ts';
export { resubmit } from './resubmit.ts';
