import { context, propagation } from '@opentelemetry/api';
import type { WorkflowClientInterceptor } from '@temporalio/client';
import { defaultPayloadConverter, type Headers } from '@temporalio/common';

function withTrace<Input extends { headers: Headers }, Result>(input: Input, next: (input: Input) => Result): Result {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  if (!carrier.traceparent) return next(input);
  const traceparent = defaultPayloadConverter.toPayload(carrier.traceparent);
  return next({ ...input, headers: { ...input.headers, traceparent } });
}

/** Tells a workflow which request's trace, if any, its next activities belong to. */
export const traceHeader: WorkflowClientInterceptor = {
  startWithDetails: withTrace,
  signal: withTrace,
  signalWithStart: withTrace,
};
