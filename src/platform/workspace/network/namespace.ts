import type { Socket as DatagramSocket } from 'node:dgram';
import { closeSync, openSync, readlinkSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { messageOf, UserError } from '../../../lib/user-error';
import { findSystemProgram, thisMachine } from '../commands/shells';
import { SocketMaker } from './socket-maker';
import { type Address, type Listener, listenOn, type Side } from './sockets';

export const NO_NSENTER = 'nsenter is not installed. Install the package "util-linux".';

/** A Linux network namespace with nothing but loopback, which commands join. It ends with this process. */
export class Namespace implements Side {
  /** The command prefix that joins the namespace. */
  readonly prefix: string[];
  readonly procFolder: string;
  private readonly held: number[] = [];

  static async open(): Promise<Namespace> {
    try {
      const nsenter = findSystemProgram('nsenter', thisMachine());
      if (!nsenter) throw new Error(NO_NSENTER);
      const maker = new SocketMaker();
      return new Namespace(maker, `/proc/${await maker.start()}`, nsenter);
    } catch (error) {
      throw new UserError(
        `The sandbox cannot close the network here: ${messageOf(error)} To leave it open, allow the host "*".`,
      );
    }
  }

  /** `member` is the folder in /proc of a process in the namespace. */
  private constructor(
    private readonly maker: SocketMaker,
    member: string,
    nsenter: string,
  ) {
    this.procFolder = `${member}/net`;
    // Commands join through this process's descriptors. The member's id could pass to a process with an open network.
    const hold = (kind: string): string => {
      this.held.push(openSync(`${member}/ns/${kind}`, 'r'));
      return `--${kind}=/proc/${process.pid}/fd/${this.held.at(-1)}`;
    };
    const hasOwnUsers = readlinkSync(`${member}/ns/user`) !== readlinkSync('/proc/self/ns/user');
    this.prefix = [nsenter, ...(hasOwnUsers ? [hold('user'), '--preserve-credentials'] : []), hold('net'), '--'];
  }

  get isAlive(): boolean {
    return this.maker.isAlive;
  }

  async listen(address: Address, onConnection: (socket: Socket) => void): Promise<Listener> {
    return listenOn((await this.maker.make('listen', address, onConnection)) as Server, onConnection);
  }

  async connect(address: Address): Promise<Socket> {
    return (await this.maker.make('connect', address)) as Socket;
  }

  async bindDatagrams(address: Address): Promise<DatagramSocket> {
    return (await this.maker.make('bind', address)) as DatagramSocket;
  }

  close(): void {
    this.maker.close();
    for (const descriptor of this.held.splice(0)) closeSync(descriptor);
  }
}
