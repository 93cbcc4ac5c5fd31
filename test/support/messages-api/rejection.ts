const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  500: 'api_error',
  503: 'api_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

/** An error response of the service. */
export class Rejection extends Error {
  constructor(
    readonly status: keyof typeof ERROR_TYPES,
    message: string,
    readonly errorCode?: string,
  ) {
    super(message);
  }

  get body() {
    const details = this.errorCode ? { error_code: this.errorCode } : undefined;
    return { type: 'error', error: { type: ERROR_TYPES[this.status], message: this.message, details } };
  }
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Rejection(400, message);
}
