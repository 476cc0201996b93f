import { type ImageRecipe, shellPackages, standardPath, unpinned } from './recipe.ts';

const version = '3.8.0';
const javaHome = '/usr/lib/jvm/java-17-openjdk-amd64';

export const zookeeperImage: ImageRecipe = {
  name: `baton.local/zookeeper:${version}`,
  packages: { zookeeper: version, ...unpinned('openjdk-17-jre-headless'), ...shellPackages },
  // A server draws, prints and plays nothing, and serves no JSP.
  without: [
    'libasound2',
    'libcups2',
    'libfontconfig1',
    'libfreetype6',
    'libharfbuzz0b',
    'libjpeg62-turbo',
    'liblcms2-2',
    'libnss3',
    'libpcsclite1',
    'libjetty9-extra-java',
    'libnetty-tcnative-java',
  ],
  remove: [`${javaHome}/lib/ct.sym`, `${javaHome}/lib/server/classes_nocoops.jsa`],
  user: { name: 'zookeeper', id: 1000, home: '/var/lib/zookeeper' },
  userFolders: { '/var/lib/zookeeper': 0o755, '/var/log/zookeeper': 0o755 },
  links: { '/usr/bin/java': `${javaHome}/bin/java`, '/etc/zookeeper/conf': 'conf_example' },
  run: { User: '1000', Env: [standardPath, `JAVA_HOME=${javaHome}`], Cmd: ['bash'] },
};
