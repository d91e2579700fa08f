/** All of these go to staff. */
export const sweepTemplates = {
  sweep_export_missing: {
    en: 'No expiry sweep ran at {{location}} for {{date}}: no batch export has been set. Send one to sweep that day.',
  },
  sweep_export_stale: {
    en: 'No expiry sweep ran at {{location}} for {{date}}: the batch export is stale, from {{since}}. Send a fresh one to sweep that day.',
  },
  sweep_export_unreadable: {
    en: 'No expiry sweep ran at {{location}} for {{date}}: the batch export cannot be read. {{cause}}',
  },
  sweep_plan: { en: 'Expiry plan for {{location}}, {{date}}\n{{lines}}' },
  sweep_not_applied: { en: 'Approved and not applied at {{location}}, {{date}}. These need a manual look:\n{{lines}}' },
  sweep_out_of_stock: { en: 'Out of stock at {{location}} after the sweep of {{date}}:\n{{lines}}' },
  sweep_walk_list: { en: 'Walk-list for {{location}}, {{date}} ({{part}} of {{parts}})\n{{lines}}' },
  sweep_pulls_to_tick: {
    en: 'Goods must come off the shelves at {{location}}, from the sweep of {{date}}. Tick each on the walk-list as you pull it.',
  },
  sweep_pulls_overdue: {
    en: 'Goods that may not be sold may still be on the shelves at {{location}}. Pulls of the sweep of {{date}} that nobody has ticked: {{count}}, in zones {{zones}}. See the walk-list.',
  },
  sweep_printer_off: {
    en: 'Expiry sweep {{reference}}: the label printer at {{location}} does not answer. Labels waiting: {{count}}. Switch it on and they will follow.',
  },
  sweep_printer_given_up: {
    en: 'Expiry sweep {{reference}}: the label printer at {{location}} never answered. Labels not printed: {{count}}. Their prices are in force, so print the PDF sheet.',
  },
} as const;
