// Stands in for NVDA's controller interface, and prints what it is asked to speak and braille.
#include <windows.h>
#include <rpc.h>
#include <stdio.h>

static void answer(RPC_MESSAGE *message) {
	const char *names[] = {NULL, "speak", NULL, "braille"};
	const int before_letters = 12;
	if (names[message->ProcNum]) printf("%s %ls\n", names[message->ProcNum], (WCHAR *)((char *)message->Buffer + before_letters));
	message->BufferLength = sizeof(DWORD);
	I_RpcGetBuffer(message);
	*(DWORD *)message->Buffer = 0;
}

int main(void) {
	RPC_DISPATCH_FUNCTION procedures[] = {answer, answer, answer, answer};
	RPC_DISPATCH_TABLE table = {4, procedures};
	RPC_SERVER_INTERFACE controller = {
		sizeof controller,
		{{0xdff50b99, 0xf7fd, 0x4ca7, {0xa8, 0x2c, 0xda, 0xeb, 0x3e, 0x02, 0x52, 0x95}}, {1, 0}},
		{{0x8a885d04, 0x1ceb, 0x11c9, {0x9f, 0xe8, 0x08, 0x00, 0x2b, 0x10, 0x48, 0x60}}, {2, 0}},
		&table,
	};
	DWORD session;
	char endpoint[64];
	setvbuf(stdout, NULL, _IONBF, 0);
	ProcessIdToSessionId(GetCurrentProcessId(), &session);
	sprintf(endpoint, "NvdaCtlr.%lu.Default", session);
	if (RpcServerUseProtseqEpA((RPC_CSTR) "ncalrpc", 10, (RPC_CSTR)endpoint, NULL) || RpcServerRegisterIf(&controller, NULL, NULL)) return 1;
	puts("listening");
	return RpcServerListen(1, 10, FALSE);
}
