import { signal } from '@preact/signals';

/** The row of the comparison whose details are shown. If the table has no such row, the best one is shown. */
export const selectedRowKey = signal<string>();
