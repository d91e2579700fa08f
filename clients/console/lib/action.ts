import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { capitalised } from '../../../policy/words.ts';
import { type FieldProblem, ID_ALREADY_USED } from '../../../policy/refusal.ts';
import { ApiError } from './api.ts';
import { useStorageKey } from './drafts.ts';
import { useCause, useProse } from './prose.ts';
import { queryClient } from './queries.ts';

/** From `useForm`, or any draft that can be emptied. */
export interface FormOfAction {
  clear: () => void;
  mark?: (problems: FieldProblem[]) => void;
}

interface Options<Input, Result> {
  /** What is sent was typed in this. It is emptied on success, and a refusal marks the fields that it names. */
  form?: FormOfAction;
  onDone?: (result: Result, input: Input) => void;
  /** A try whose answer was lost turns out to have been carried out, so what it was made from must not be sent again. */
  onDoneBefore?: () => void;
  /** Shown briefly on success. */
  done?: string;
  /** The screen shows `error` itself, with `<Problem>`. Otherwise it appears as a notification. */
  inline?: boolean;
}

const ID_PREFIX = 'web-';

/** Such an id means nothing to a reader, unlike the number that a shop's own till gives. */
export const isConsoleId = (id: string | null): boolean => id?.startsWith(ID_PREFIX) ?? false;

// `crypto.randomUUID` is missing on a shop's own network without TLS.
export const newId = () =>
  crypto.getRandomValues(new BigUint64Array(2)).reduce((id, part) => id + part.toString(36), ID_PREFIX);

export const wasCarriedOutBefore = ({ status, message }: ApiError): boolean =>
  status === 409 && message === ID_ALREADY_USED;

/**
 * Something that changes the record. `send` gets an id to use as the request's idempotency key. It stays the same, across
 * reloads too, until the server has answered for certain, so trying again repeats nothing. `name` says what is acted on.
 */
export function useAction<Input = void, Result = unknown>(
  name: string,
  send: (input: Input, id: string) => Promise<Result>,
  { form, onDone, onDoneBefore, done, inline }: Options<Input, Result> = {},
) {
  const key = useStorageKey(`action ${name}`);
  const busy = useRef(false);
  const [prose, causeOf] = [useProse(), useCause()];
  const mutation = useMutation<Result, ApiError, Input>({
    async mutationFn(input) {
      const id = sessionStorage.getItem(key) ?? newId();
      sessionStorage.setItem(key, id);
      const result = await send(input, id);
      sessionStorage.removeItem(key);
      return result;
    },
    onSuccess(result, input) {
      if (done) notifications.show({ message: done });
      form?.clear();
      onDone?.(result, input);
    },
    onError(error) {
      // A fault in `send` itself is a plain error, which names no fields.
      if (error instanceof ApiError)
        form?.mark?.(error.errors.map(({ field, cause }) => ({ field, cause: capitalised(prose(cause)) })));
      // Only a conflict uses the id up. Any other refusal says nothing of an earlier try whose answer was lost.
      if (error.status === 409) sessionStorage.removeItem(key);
      if (onDoneBefore && wasCarriedOutBefore(error)) {
        const message =
          'Your earlier try had gone through, although its answer was lost. This one was not carried out.';
        notifications.show({ color: 'yellow', message, autoClose: false });
        form?.clear();
        onDoneBefore();
      } else if (!inline) notifications.show({ color: 'red', message: causeOf(error), autoClose: 10_000 });
    },
    async onSettled(_result, error) {
      // The button stays busy until the screen shows what it did.
      if (!error?.uncertain) await queryClient.invalidateQueries();
      busy.current = false;
    },
  });
  function run(input: Input): void {
    if (busy.current) return;
    busy.current = true;
    form?.mark?.([]);
    mutation.mutate(input);
  }
  return {
    run,
    /** Spread it on the button that sends `input`. */
    button: (input: Input) => ({ loading: mutation.isPending, onClick: () => run(input) }),
    pending: mutation.isPending,
    /** What is being sent, or was sent last. */
    input: mutation.variables,
    error: mutation.error,
    reset: mutation.reset,
  };
}
