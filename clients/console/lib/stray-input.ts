import { useWindowEvent } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useRef } from 'react';

/** About how long it takes to notice that something has moved. */
const REACTION_MS = 1000;

const buttonAt = ({ target }: Event) => (target instanceof Element ? target.closest('button') : null);

/** Live screens change by themselves. This stops a key or a click from reaching a button that it was not meant for. */
export function useStrayInputGuard(): void {
  const pointer = useRef({ aimed_at: null as Element | null, entered_at: 0 });
  const first = { capture: true };

  // An Enter that is held down would go on to press whatever takes the focus next.
  useWindowEvent(
    'keydown',
    (event) => {
      if (event.key === 'Enter' && event.repeat && !(event.target instanceof HTMLTextAreaElement))
        event.preventDefault();
    },
    first,
  );

  // A button that slides under a resting mouse is entered without the mouse having moved onto it.
  useWindowEvent('pointermove', (event) => void (pointer.current.aimed_at = buttonAt(event)), first);
  useWindowEvent('pointerover', (event) => void (pointer.current.entered_at = event.timeStamp), first);
  useWindowEvent(
    'click',
    (event) => {
      const { aimed_at, entered_at } = pointer.current;
      const [button, by_mouse] = [buttonAt(event), event.pointerType === 'mouse'];
      if (!by_mouse || !button || button === aimed_at || event.timeStamp - entered_at > REACTION_MS) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.detail < 2)
        notifications.show({ color: 'yellow', message: 'The page had just moved, so that click was not counted.' });
    },
    first,
  );
}
