// The beans and rules that failed, or cost most, in the last pass that a scrape asked for.

import {duration, element, note, section, table} from './elements.js';

/**
 * @param {import('./data.js').Jvm} jvm
 * @param {import('./data.js').Costs} costs
 */
export function rules(jvm, costs) {
  const pass = jvm.value('jmx_scrape_duration_seconds');
  if (pass === undefined) return section('MBeans and rules', note('They have not been scraped yet.'));
  const failed = jvm.all('jvm_exporter_mbean_failure_info').map(({labels}) => [labels.culprit ?? '', element('span', 'warn', labels.reason ?? '')]);
  /** @type {(heading: string, all: typeof costs.beans) => HTMLElement} */
  const times = (heading, all) => table([heading], ['Time'], all.map(({name, seconds}) => [name, duration(seconds)]));
  return section('MBeans and rules', element('div', 'tables',
      failed.length > 0 ? table(['Failing', 'Why'], [], failed) : note('None failed.'),
      times('Slowest beans', costs.beans),
      costs.rules.length > 0 ? times('Slowest rules', costs.rules) : note('No pattern had to be matched again.')),
  {legend: [`The last pass took ${duration(pass)}`]});
}
