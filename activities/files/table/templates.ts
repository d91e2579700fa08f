import { type Cell, isFilled, textOf } from './grid.ts';

// `{Title} - {Size}` joins two cells. Text without braces is one heading.

export interface Part {
  /** Left out with an empty cell, and where no cell is filled before it. */
  before: string;
  heading: string;
}

export function partsOf(template: string): Part[] {
  const parts = [...template.matchAll(/([^{}]*)\{([^{}]+)\}/g)].map(([, before = '', heading = '']) => ({
    before,
    heading,
  }));
  return parts.length > 0 ? parts : [{ before: '', heading: template }];
}

export function templateOf(parts: Part[]): string {
  const [first, second] = parts;
  if (first && !second && first.before === '') return first.heading;
  return parts.map(({ before, heading }) => `${before}{${heading}}`).join('');
}

export function join(parts: { before: string; index: number }[], cells: Cell[]): Cell {
  const filled = parts.filter(({ index }) => isFilled(cells[index]));
  const [first, second] = filled.map(({ index }) => cells[index]);
  const prefix = filled[0] === parts[0] ? (parts[0]?.before ?? '') : '';
  if (second === undefined && prefix === '') return first ?? '';
  // A workbook holds a day and a time of day as two numbers.
  if (typeof first === 'object' && typeof second === 'object' && first.format.is_date)
    return { ...first, value: first.value + second.value };
  return filled.map(({ before, index }, at) => (at === 0 ? prefix : before) + textOf(cells[index] ?? '')).join('');
}
