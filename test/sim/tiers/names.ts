export const NAMESPACE = 'ns';
export const CORE = 'mq-core';
export const EDGE = 'mq-edge';
