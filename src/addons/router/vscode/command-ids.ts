export const ROUTER_COMMAND = {
  start: 'longhaul.startRouter',
  stop: 'longhaul.stopRouter',
  write: 'longhaul.writeToInbox',
  reply: 'longhaul.replyInInbox',
  setSecrets: 'longhaul.setChannelSecrets',
  showMission: 'longhaul.showRoutedMission',
  openSource: 'longhaul.openEventSource',
} as const;
