import { testReferenceCases } from '../support/reference.js';

testReferenceCases('lineages');
