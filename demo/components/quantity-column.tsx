import type { Column } from './table.js';

/** The first column of a table of estimates. */
export const quantityColumn: Column<{ label: string; meaning: string }> = {
  name: 'Quantity',
  isText: true,
  getValue: ({ label }) => label,
  render: ({ label, meaning }) => (
    <>
      {label} <small class="meaning">{meaning}</small>
    </>
  ),
};
