// Reads Descry's window as a screen reader does: its tree, and then each control that gets the focus.
#define COBJMACROS
#include <windows.h>
#include <oleacc.h>
#include <stdio.h>

static const VARIANT self = {.vt = VT_I4};

static void print(const char *prefix, IAccessible *node, VARIANT which) {
	BSTR name = NULL, value = NULL;
	VARIANT role = self, state = self;
	long left = 0, top = 0, width = 0, height = 0;
	WCHAR role_name[64] = L"";
	IAccessible_get_accName(node, which, &name);
	IAccessible_get_accValue(node, which, &value);
	IAccessible_get_accRole(node, which, &role);
	IAccessible_get_accState(node, which, &state);
	IAccessible_accLocation(node, &left, &top, &width, &height, which);
	GetRoleTextW(role.lVal, role_name, 64);
	printf("%s %ls, %ls%s%s: %ls\n", prefix, name ? name : L"", role_name, state.lVal & STATE_SYSTEM_FOCUSED ? ", focused" : "",
		width > 0 && height > 0 ? "" : ", nowhere", value ? value : L"");
}

static void walk(IAccessible *node) {
	VARIANT children[64];
	long count = 0;
	print("node", node, self);
	IAccessible_get_accChildCount(node, &count);
	AccessibleChildren(node, 0, min(count, 64), children, &count);
	for (long i = 0; i < count; i++) {
		IAccessible *child;
		if (children[i].vt == VT_DISPATCH && IDispatch_QueryInterface(children[i].pdispVal, &IID_IAccessible, (void **)&child) == S_OK) walk(child);
	}
}

static void CALLBACK focused(HWINEVENTHOOK hook, DWORD event, HWND window, LONG object, LONG child, DWORD thread, DWORD time) {
	IAccessible *node;
	VARIANT which;
	if (AccessibleObjectFromEvent(window, object, child, &node, &which) == S_OK) print("focus", node, which);
}

int main(void) {
	IAccessible *root;
	MSG message;
	setvbuf(stdout, NULL, _IONBF, 0);
	CoInitialize(NULL);
	if (AccessibleObjectFromWindow(FindWindowW(NULL, L"Descry"), OBJID_CLIENT, &IID_IAccessible, (void **)&root) != S_OK) return 1;
	SetWinEventHook(EVENT_OBJECT_FOCUS, EVENT_OBJECT_FOCUS, NULL, focused, 0, 0, WINEVENT_OUTOFCONTEXT);
	walk(root);
	puts("walked");
	while (GetMessageW(&message, NULL, 0, 0) > 0) DispatchMessageW(&message);
}
