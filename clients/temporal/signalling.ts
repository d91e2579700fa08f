import type { CommandContext } from '../../activities/core/cases/commands.ts';
import { workflowUrl } from '../../policy/case-protocol.ts';
import type { Services } from '../services.ts';
import { dispatch, dispatchAlarm, dispatchMessage } from './dispatch.ts';
import { resumePayments } from './payments.ts';

/** Spread these into a `Services`. */
export const SIGNALLING: Omit<CommandContext, 'db' | 'log' | 'connectors'> & ThisType<Services> = {
  signal({ case: aCase, notice }) {
    if (notice)
      dispatch(this, aCase, notice).catch((err: unknown) =>
        this.log.warn({ err, case_id: aCase.id }, 'Left an event to the relay'),
      );
    return aCase.id;
  },
  deliver(message) {
    dispatchMessage(this, message).catch((err: unknown) =>
      this.log.warn({ err, message_id: message.id }, 'Left a message to the relay'),
    );
  },
  signalAlarm(place) {
    dispatchAlarm(this, place).catch((err: unknown) =>
      this.log.warn({ err, ...place }, 'Could not set an alarm clock'),
    );
  },
  wakePayments(aCase) {
    return resumePayments(this, aCase, { wake: true });
  },
  temporalUrl(workflow_id) {
    return workflowUrl(this.temporal_ui, this.temporal.options.namespace, workflow_id);
  },
};
