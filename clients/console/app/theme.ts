import { Badge, Card, createTheme, type CSSVariablesResolver, Drawer, Modal, Notification, Table } from '@mantine/core';

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  primaryColor: 'brand',
  primaryShade: 8,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    // oxfmt-ignore
    brand: ['#ebf8f5', '#d3efe9', '#a8dfd3', '#79cdbc', '#4fbba6', '#2ea791', '#17917c', '#0d7a68', '#0b6b5b', '#085548'],
  },
  components: {
    Badge: Badge.extend({
      defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 'xs', miw: 'max-content' },
    }),
    Card: Card.extend({ defaultProps: { withBorder: true, padding: 'lg' } }),
    Table: Table.extend({ defaultProps: { verticalSpacing: 'sm' } }),
    Modal: Modal.extend({ defaultProps: { centered: true, closeButtonProps: { 'aria-label': 'Close' } } }),
    Drawer: Drawer.extend({ defaultProps: { position: 'right', closeButtonProps: { 'aria-label': 'Close' } } }),
    Notification: Notification.extend({
      defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } },
    }),
  },
});

/** Text and tint for each colour that carries a meaning. Mantine's own pairs fall short of WCAG's contrast. */
const TONES = {
  brand: ['#085548', '#dff3ee'],
  gray: ['#414b55', '#edf0f2'],
  green: ['#17602c', '#dff5e4'],
  blue: ['#14508c', '#e1effc'],
  yellow: ['#714b00', '#fdf1cf'],
  orange: ['#8a3a06', '#ffe9d6'],
  red: ['#a81f1f', '#fde7e7'],
  violet: ['#4f32a8', '#ece6fd'],
} as const;

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  dark: {},
  light: {
    '--mantine-color-text': '#17212b',
    '--mantine-color-dimmed': '#586470',
    '--mantine-color-placeholder': '#6b7580',
    '--mantine-color-error': TONES.red[0],
    ...Object.fromEntries(
      Object.entries(TONES).flatMap(([name, [text, tint]]) => [
        ...['text', 'outline', 'light-color'].map((use): [string, string] => [`--mantine-color-${name}-${use}`, text]),
        [`--mantine-color-${name}-light`, tint],
      ]),
    ),
    '--mantine-color-red-filled': '#c22727',
  },
});
