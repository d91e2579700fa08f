import { useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';

/**
 * A scanner is a keyboard that ends with Enter. Its first character moves the focus to this field, so that the Enter can
 * never press whichever button had it.
 */
export function useScanField() {
  const field = useRef<HTMLInputElement>(null);
  useWindowEvent('keydown', ({ key, ctrlKey, metaKey, altKey, target }) => {
    const is_character = key.length === 1 && key !== ' ' && !ctrlKey && !metaKey && !altKey;
    const typing =
      target instanceof Element &&
      target.closest('input:not([type=checkbox], [type=radio]), textarea, select, [role=dialog]');
    if (is_character && !typing) field.current?.focus();
  });
  return field;
}
