'use client';
import { createElement, useEffect, useState } from 'react';
import { fitWithBothEntries } from '../both-entries.js';

export default function Page() {
  const [rates, setRates] = useState();
  useEffect(() => void fitWithBothEntries().then(setRates), []);
  return createElement('output', null, JSON.stringify(rates));
}
